import pandas as pd

from absa_train import Predictor, explain, mentions
from absa_train.cli.predict import app as predict_app
from support.commands import invoke_app


def test_saliency_reaches_the_opinion_and_text_stays_text(tmp_path, run, baseline):
    (actual,) = explain(Predictor(run), mentions("On Monday the soup was terrible.", ["soup"]))
    weights = {segment.text: segment.weight for segment in actual.segments}
    assert "".join(segment.text for segment in actual.segments) == "On Monday the soup was terrible."
    assert weights["terrible"] > weights["On"] > 0
    text = "=1+1 <script>x</script> [bold]tea[/bold] \x1b[2J"
    displayed = invoke_app(
        predict_app, run, "--text", text, "--aspect", "tea", "--explain", "-o", tmp_path / "p.csv"
    ).stdout
    assert "[bold]tea[/bold]" in displayed and "\x1b" not in displayed
    assert pd.read_csv(tmp_path / "p.csv").text[0] == f"'{text}"
    invoke_app(
        predict_app, run, "--text", text, "--aspect", "<script>", "--html", tmp_path / "p.html", "--versus", baseline
    )
    page = (tmp_path / "p.html").read_text()
    assert "<script" not in page and "&lt;script&gt;" in page and str(run) in page and str(baseline) in page
