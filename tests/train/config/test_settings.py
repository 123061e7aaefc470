from pathlib import Path

import pytest

from absa_corpora import InputError
from absa_train.config.settings import Settings


def test_values_are_normalized():
    settings = Settings(ops="swap, delete reverse + distract", alpha=3, model=Path("models/a"))
    assert (settings.ops, repr(settings.alpha), settings.model) == (
        ("swap", "delete", "reverse+distract"),
        "3.0",
        "models/a",
    )
    assert Settings(ops=["swap", " delete,insert"]).ops == ("swap", "delete", "insert")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("compile", "no"),
        ("cuda_graphs", 0),
        ("epochs", True),
        ("epochs", 2.5),
        ("batch_size", None),
        ("lr", "1e-5"),
        ("lr", float("nan")),
        ("alpha", float("inf")),
        ("dropout", 1),
        ("head", "Span"),
        ("device", ["cpu"]),
        ("model", 7),
        ("ops", 7),
    ],
)
def test_an_invalid_value_is_refused_by_its_parameter_and_option(name, value):
    with pytest.raises(InputError, match=rf"^{name} \(--{name.replace('_', '-')}\)"):
        Settings(**{name: value})
