import pandas as pd

from absa_augment import check
from absa_augment.cli import app as augment_app
from support.commands import invoke_app
from support.corpora import build_row


def test_check_finds_each_kind_of_problem_and_says_where(tmp_path):
    rows = [build_row("Good tea.", "tea")] * 2 + [
        build_row("Good tea.", "tea", "neg"),
        build_row("Bad tea.", "tea") | {"start": 0},
    ]
    rows += [
        build_row("Fine soup " + "and so on " * 200, "soup"),
        build_row("La comida estaba muy buena y barata.", "comida"),
    ]
    pd.DataFrame(rows).to_csv(tmp_path / "a.csv", index=False)
    counts, _, findings = check(tmp_path / "a.csv", pd.DataFrame([build_row("GOOD TEA!", "TEA")]))
    assert counts[["aspects", "positive", "negative", "bad rows"]].to_numpy().tolist() == [[5, 4, 1, 1], [1, 1, 0, 0]]
    assert dict(zip(findings.kind, findings.place, strict=True)) == {
        "duplicate": "line 3",
        "conflicting labels": "line 4",
        "bad row": "line 5",
        "over-long text": "line 6",
        "may not be English": "line 7",
        f"overlap with {tmp_path / 'a.csv'}": "row 0",
    }
    result, clean = invoke_app(augment_app, "check", tmp_path / "a.csv"), invoke_app(augment_app, "check", "sample")
    assert (result.exit_code, clean.exit_code) == (1, 0) and "line 5: text[0:7]" in result.stdout
    assert "sample:test" in clean.stdout and "Nothing is wrong" in clean.stdout


def test_check_says_how_a_file_was_read(tmp_path):
    (tmp_path / "a.csv").write_bytes(
        "Review,sentiment,Term,aspect_label,shop\nA café.,neg,café,pos,7\n".encode("cp1252")
    )
    output = " ".join(invoke_app(augment_app, "check", tmp_path / "a.csv").stdout.split())
    assert "CSV or TSV Windows-1252 text=Review, aspect=Term, polarity=aspect_label sentiment, shop" in output
