"""Aspects that have no span: absent terms, and categories."""

import pandas as pd
import pytest
from typer.testing import CliRunner

from absa_augment import mix
from absa_corpora import InputError, read
from absa_train import Predictor, compare, mentions, train
from absa_train.cli.predict import app as predict_app
from support.paths import CASES

TWO_MENTIONS = "The first soup was lovely but the second soup was awful."


def test_an_aspect_that_is_not_in_the_text_gets_a_null_prediction(run, caplog):
    frame = Predictor(run).predict(CASES / "absent.csv")
    assert frame.prediction.notna().tolist() == frame.p_positive.notna().tolist() == [True, False, False, False, False]
    assert "4 of 5 aspects" in caplog.text
    assert Predictor(run).predict(CASES / "categories.csv").prediction.isna().all()
    invisible = {"text": ["Good \u200b tea."], "aspect": ["\u200b"], "start": [5]}
    assert Predictor(run).predict(invisible).prediction.isna().all()
    result = CliRunner().invoke(predict_app, [str(run), "--text", "Good tea.", "--aspect", "parking", "--explain"])
    assert "parking is not in the text" in result.stdout and "positive" not in result.stdout.replace("p_positive", "")


def test_evaluation_refuses_an_absent_term_and_counts_an_untrained_category_as_an_error(tmp_path, run):
    with pytest.raises(InputError, match="4 rows are invalid"):
        compare(run, CASES / "absent.csv")
    result = compare(run, CASES / "categories.csv", html=tmp_path / "scores.html")
    scores = result["tests"][str(CASES / "categories.csv")]["scores"][str(run)]
    assert scores["accuracy"]["mean"] == scores["macro_f1"]["mean"] == 0
    assert "cannot locate 2 aspects" in result["notices"][0]


@pytest.mark.parametrize("name", ["p.csv", "p.parquet", "p.jsonl"])
def test_a_request_with_no_mention_returns_no_rows(tmp_path, run, name):
    frame = Predictor(run).predict(pd.DataFrame({"text": ["Good tea."]}), aspects=["parking"])
    assert frame.empty and {"prediction", "p_positive"} <= set(frame)
    result = CliRunner().invoke(predict_app, [str(run), "sample", "--aspect", "zeppelin", "-o", str(tmp_path / name)])
    assert result.exit_code == 0 and "Wrote 0 predictions" in result.stdout


def test_categories_do_not_change_how_the_terms_beside_them_are_predicted(tmp_path, encoder):
    terms = read("sample")
    categories = [
        {"text": text, "category": category, "polarity": polarity}
        for text in terms.text.unique()[:60]
        for category, polarity in (("FOOD#QUALITY", "positive"), ("price", "negative"))
    ]
    mix(pd.concat([terms, pd.DataFrame(categories)]), tmp_path / "shards", ops="none")
    (run,) = train(tmp_path / "shards", tmp_path / "run", model=encoder, recipe="baseline", epochs=6, lr=3e-4)
    assert (run.settings["head"], run.categories) == ("span", ["FOOD#QUALITY", "price"])
    frame = Predictor(run).predict(mentions(TWO_MENTIONS, ["soup", "food#quality", "price", "parking"]))
    assert frame.p_positive[0] > frame.p_positive[1]
    assert frame.prediction[2:].fillna("").tolist() == ["positive", "negative", ""]
