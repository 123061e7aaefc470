import random

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from absa_augment import mix, split
from absa_augment.cli import app as augment_app
from absa_corpora import read
from absa_corpora.utils.hashing import hash_sentence
from support.commands import invoke_app
from support.corpora import build_row


def test_split_is_stratified_loses_nothing_and_serves_mix(tmp_path):
    complete = read("sample").assign(shop="007")
    complete.to_excel(tmp_path / "a.xlsx", index=False)
    assert invoke_app(augment_app, "split", tmp_path / "a.xlsx", "-o", tmp_path / "parts").exit_code == 0
    parts = {name: read(tmp_path / "parts", name) for name in ("train", "dev", "test")}
    assert sorted(pd.concat(parts.values()).example_id) == sorted(complete.example_id)
    for name, share in {"train": 0.8, "dev": 0.1, "test": 0.1}.items():
        assert (parts[name].polarity.value_counts() - share * complete.polarity.value_counts()).abs().max() < 2
        assert set(parts[name].shop) == {"007"}
    assert mix(tmp_path / "parts", tmp_path / "out", ops="none")["splits"] == {
        n: len(parts[n]) for n in ("train", "dev")
    }
    assert set(split(complete[::-1])["test"].example_id) == set(parts["test"].example_id)
    assert set(split(complete, seed=1)["test"].example_id) != set(parts["test"].example_id)


@settings(max_examples=25)
@given(st.integers(0, 2**32))
def test_split_never_divides_a_review_a_group_or_a_sentence(seed):
    generator = random.Random(seed)
    rows = [
        build_row(
            f"{generator.choice(['Tea', 'TEA,'])} {generator.randrange(900)} is hot",
            "hot",
            generator.choice(["pos", "neg"]),
        )
        | {"Review ID": generator.randrange(400), "user": generator.choice([None, generator.randrange(200)])}
        for _ in range(120)
    ]
    assigned = pd.concat(split(pd.DataFrame(rows), group_by="USER"), names=["part"]).reset_index(level=0)
    assert len(assigned) == 120
    for key in (assigned["Review ID"], assigned.user, assigned.text.map(hash_sentence)):
        assert assigned.part.groupby(key.to_numpy()).nunique().max() == 1
