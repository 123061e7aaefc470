"""`absa-predict`."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from absa_corpora.errors import InputError, format_option
from absa_corpora.loading.corpus_loader import resolve_corpus
from absa_corpora.loading.output_paths import check_output_paths
from absa_corpora.readers.text import read_text
from absa_corpora.schema.input_options import CorpusArgument, Input
from absa_corpora.storage.tables import check_table_suffix, write_frame
from absa_corpora.validation.spans import validate_text
from absa_train.modeling.run import RunArgument
from absa_train.prediction.explanation import Explanation
from absa_train.prediction.inputs import configure_source, mentions
from absa_train.prediction.predictor import Predictor
from absa_train.prediction.saliency import explain_instances
from absa_train.prediction.streaming import write_predictions
from absa_train.reporting.saliency_report import write_saliency_page


class PredictionReport(NamedTuple):
    """`predictions` is None if they were written to a file. `explanations` is by the run's path."""

    row_count: int
    predictions: pd.DataFrame | None
    explanations: dict[str, list[Explanation]]


def predict(
    run: RunArgument,
    corpus: CorpusArgument | None = None,
    output: str | Path | None = None,
    *,
    text: str | None = None,
    aspect: Sequence[str] = (),
    aspects: str | Path | None = None,
    extract: bool = False,
    whole_text: bool = False,
    explain: bool = False,
    html: str | Path | None = None,
    versus: RunArgument | None = None,
    device: str = "auto",
    precision: str = "auto",
) -> PredictionReport:
    """Load a run, and predict on one corpus or text. To predict repeatedly, use `Predictor`.

    Args:
        run: The directory of a run or a grid, or the result of `train`.
        corpus: Raw reviews, or aspects. It needs no labels.
        output: A .parquet, .jsonl or .csv file for the predictions. They are streamed, and an interrupted call is
            resumed.
        text: One text, instead of `corpus`.
        aspect: Terms whose every mention is an aspect.
        aspects: A file with one such term on each line.
        extract: Ignore the corpus's own aspects, and extract them.
        whole_text: Predict the polarity of `text` as a whole, instead of extracting its aspects.
        explain: Also compute each prediction's saliency.
        html: A file for a page of the explanations.
        versus: A second run to explain.
        device: "auto", "cpu" or "cuda".
        precision: "auto", "bf16" or "fp32".

    Returns:
        The predictions and the explanations.

    Raises:
        InputError: An argument, the run or the corpus is invalid, or an output would overwrite an input.
        ExecutionError: The device ran out of memory.
    """
    if (corpus is None) == (text is None) or (aspect and aspects):
        text_option, aspect_option, aspects_option = map(format_option, ("text", "aspect", "aspects"))
        raise InputError(f"Give either a corpus or {text_option}, and either {aspect_option} or {aspects_option}.")
    source = resolve_corpus(corpus if text is None else Input([text], columns="aspect=" * whole_text))
    check_output_paths([output, html], [run, versus, source, aspects])
    if output:
        check_table_suffix(Path(output))
    terms = read_text(Path(aspects)).splitlines() if aspects else aspect or None
    if text is not None:
        validate_text(text)
        source, terms = (resolve_corpus(mentions(text, aspect)), None) if aspect else (source, terms)
    predictors = [Predictor(each, device=device, precision=precision) for each in filter(None, [run, versus])]
    source, explains = configure_source(source, predictors[0].run, terms, extract), explain or html or versus
    if output and not explains:
        return PredictionReport(write_predictions(predictors[0], source, Path(output)), None, {})
    predictions, instances = predictors[0].predict_source(source)
    explanations = {str(each.run.path): explain_instances(each, instances) for each in predictors if explains}
    if output:
        write_frame(predictions, Path(output))
    if html:
        write_saliency_page(Path(html), explanations)
    return PredictionReport(len(predictions), None if output else predictions, explanations)
