"""Predict with several systems on several test sets, and compare their scores."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from absa_corpora.schema.records import Corpus
from absa_corpora.utils.hashing import hash_sentence, hash_values
from absa_train.config.settings import SETTING_NAMES
from absa_train.evaluation.calibration import compute_calibration_error
from absa_train.evaluation.extraction_scoring import score_extraction
from absa_train.evaluation.results import EvaluationResult, TestSetResult, summarize_scores
from absa_train.evaluation.scoring import TestSetScorer
from absa_train.modeling.run import Run
from absa_train.prediction.predictor import Predictor, select_labels

_NULL_PREDICTION = "none"


class RunOutput(NamedTuple):
    """One run on one test set. The arrays have an item per labelled instance."""

    predictions: np.ndarray
    confidences: np.ndarray
    extraction_scores: dict[str, float]


class TestSetPredictions(NamedTuple):
    """`by_system` has an output for each seed."""

    scorer: TestSetScorer
    by_system: dict[str, list[RunOutput]]


def group_systems(runs: Iterable[Run]) -> dict[str, list[Run]]:
    """Group the runs that differ only in their seed. A group's name is the common prefix of its paths."""
    groups: dict[str, list[Run]] = defaultdict(list)
    for run in {run.path.resolve(): run for run in runs}.values():
        settings = {name: run.settings.get(name) for name in SETTING_NAMES if name != "seed"}
        groups[hash_values(run.metadata["shards"], run.metadata.get("code"), settings)].append(run)
    systems: dict[str, list[Run]] = {}
    for members in groups.values():
        paths = [str(run.path) for run in members]
        common_columns = takewhile(lambda column: len(set(column)) == 1, zip(*paths, strict=False))
        name = "".join(column[0] for column in common_columns) + "*" * (len(paths) > 1)
        systems[name if name not in systems else f"{name} ({len(systems) + 1})"] = members
    return systems


def compare_systems(
    systems: Mapping[str, Sequence[Run]], corpora: Iterable[Corpus], device: str, precision: str
) -> tuple[EvaluationResult, dict[str, TestSetPredictions]]:
    """Return the scores, and the predictions on each test set."""
    corpus_by_name: dict[str, Corpus] = {}
    for corpus in corpora:
        is_name_taken = corpus.content_hash != corpus_by_name.get(corpus.name, corpus).content_hash
        corpus_by_name[f"{corpus.name} {len(corpus_by_name) + 1}" if is_name_taken else corpus.name] = corpus
    notices = [notice for corpus in corpus_by_name.values() for notice in corpus.notices]
    tests = {
        name: TestSetPredictions(TestSetScorer(corpus.list_labelled_instances()), defaultdict(list))
        for name, corpus in corpus_by_name.items()
    }
    for system, runs in systems.items():
        for run in runs:
            predictor = Predictor(run, device=device, precision=precision)
            for name, (scorer, by_system) in tests.items():
                probabilities = predictor.compute_probabilities(scorer.instances)
                predictions = np.array([label or _NULL_PREDICTION for label in select_labels(probabilities)])
                extraction_scores = score_extraction(predictor, corpus_by_name[name])
                by_system[system].append(RunOutput(predictions, probabilities.max(1), extraction_scores))
                notices += [f"{name}: {notice}" for notice in _iter_notices(scorer, system, run, predictions)]
    result = EvaluationResult(
        systems={
            name: {"runs": [str(r.path) for r in runs], "settings": runs[0].settings} for name, runs in systems.items()
        },
        tests={name: _score_test_set(*test) for name, test in tests.items()},
        notices=list(dict.fromkeys(notices)),
    )
    return result, tests


def _iter_notices(scorer: TestSetScorer, system: str, run: Run, predictions: np.ndarray) -> Iterator[str]:
    if null_count := np.count_nonzero(predictions == _NULL_PREDICTION):
        yield f"{system} cannot locate {null_count} aspects, which count as errors."
    keys = {hash_sentence(text) for text, _ in scorer.instances}
    if overlap_count := len(keys & run.read_training_keys()):
        yield f"{overlap_count} of its {len(keys)} sentences were seen in training by {system}."
    for polarity in sorted({str(aspect.polarity) for _, aspect in scorer.instances} - set(predictions)):
        yield f"{run.path} never predicts {polarity}."


def _score_test_set(scorer: TestSetScorer, by_system: dict[str, list[RunOutput]]) -> TestSetResult:
    scores, reliability = {}, {}
    predictions = {system: [output.predictions for output in outputs] for system, outputs in by_system.items()}
    for system, outputs in by_system.items():
        seed_scores = [
            scorer.compute_scores(labels)
            | {"ece": compute_calibration_error(scorer.compute_reliability(labels, confidences))}
            | extraction_scores
            for labels, confidences, extraction_scores in outputs
        ]
        metrics = [metric for metric in seed_scores[0] if all(metric in each for each in seed_scores)]
        scores[system] = {metric: summarize_scores([each[metric] for each in seed_scores]) for metric in metrics}
        confidences = np.stack([output.confidences for output in outputs])
        reliability[system] = scorer.compute_reliability(np.stack(predictions[system]), confidences)
    first, *others = by_system
    return TestSetResult(
        instances=len(scorer.instances),
        coverage=scorer.compute_coverage(),
        scores=scores,
        differences={system: scorer.compute_differences(predictions[first], predictions[system]) for system in others},
        confusion={system: scorer.compute_confusion_matrix(each) for system, each in predictions.items()},
        reliability=reliability,
    )
