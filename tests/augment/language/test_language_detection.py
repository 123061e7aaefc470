import pandas as pd
import pytest

from absa_augment import mix
from absa_corpora import InputError, read
from support.corpora import build_row


def test_a_minority_of_texts_in_another_language_gets_no_variants(tmp_path):
    foreign = [build_row(f"La comida no estaba muy buena ni barata {number}.", "comida") for number in range(8)]
    manifest = mix(pd.concat([read("sample").head(60), pd.DataFrame(foreign)]), tmp_path, ops="delete", dev_fraction=0)
    assert set(pd.read_parquet(tmp_path).query("aspect == 'comida'").op) == {"original"}
    assert manifest["operations"]["delete"]["skipped"]["not English"] == 4 * 8


@pytest.mark.parametrize(
    ("text", "term"),
    [("Le service était excellent mais un peu cher.", "service"), ("菜很好吃,但是服务很慢。", "服务")],
)
def test_another_language_is_told_so_and_can_still_train_a_baseline(tmp_path, text, term):
    frame = pd.DataFrame([build_row(f"{text} {number}", term) for number in range(5)])
    with pytest.raises(InputError, match=r"do not look like English.*--ops none"):
        mix(frame, tmp_path / "out")
    assert mix(frame, tmp_path / "out", ops="none")["operations"]["original"]["written"] == 5
