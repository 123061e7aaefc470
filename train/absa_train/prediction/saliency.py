"""Gradient saliency (Liu et al. 2023, section 4.4)."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
import torch

from absa_corpora.errors import InputError
from absa_corpora.loading.corpus_loader import resolve_corpus
from absa_corpora.schema.input_options import CorpusArgument
from absa_corpora.schema.records import Aspect
from absa_train.data.batch import build_batch
from absa_train.data.tokenization import Instance
from absa_train.prediction.explanation import Explanation, TextSegment
from absa_train.prediction.inputs import configure_source
from absa_train.prediction.predictor import Predictor, select_labels

_MAX_ASPECT_COUNT = 1000


def explain(predictor: Predictor, corpus: CorpusArgument) -> list[Explanation]:
    """Weight each token by the norm of the predicted class's gradient at its input embedding.

    The paper takes the gradient at the last layer's output, where it is zero for every token that is not pooled.

    Args:
        predictor: The loaded run.
        corpus: Up to 1,000 aspects, or raw reviews with that many.

    Returns:
        The explanation of each aspect, in input order.

    Raises:
        InputError: The corpus is invalid or too large.
    """
    _, instances = predictor.predict_source(configure_source(resolve_corpus(corpus), predictor.run))
    return explain_instances(predictor, instances)


def explain_instances(predictor: Predictor, instances: Sequence[tuple[str, Aspect]]) -> list[Explanation]:
    if len(instances) > _MAX_ASPECT_COUNT:
        raise InputError(f"The corpus has {len(instances)} aspects, and the limit to explain is {_MAX_ASPECT_COUNT}.")
    explanations = []
    for (text, aspect), label in zip(instances, select_labels(predictor.compute_probabilities(instances)), strict=True):
        instance = predictor.resolve_instance(text, aspect)
        weights = _compute_saliency(predictor, instance, label) if label and instance else np.zeros(len(text))
        explanations.append(
            Explanation(aspect, label, list(_segment_text(text, aspect, weights / (weights.max() or 1))))
        )
    return explanations


def _compute_saliency(predictor: Predictor, instance: Instance, label: str) -> np.ndarray:
    """Return a weight per character: the maximum over the tokens and windows that contain it."""
    model, embeddings, weights = predictor.model, [], np.zeros(len(instance.text))
    tokens, layout = model.aspect_tokenizer.tokenize([instance]), model.layout._replace(is_packed=False)
    with model.encoder.get_input_embeddings().register_forward_hook(lambda _, __, output: embeddings.append(output)):
        logits = model(build_batch(tokens, np.array([0]), layout, predictor.runtime.device))
    gradients = torch.autograd.grad(logits[0, model.labels.index(label)], embeddings)
    window_norms = (row for gradient in gradients for row in gradient.norm(dim=-1).tolist())
    for spans, norms in zip(model.aspect_tokenizer.get_character_ranges(instance), window_norms, strict=False):
        for span, norm in zip(spans, norms, strict=False):
            if span:
                weights[slice(*span)] = np.maximum(weights[slice(*span)], norm)
    return weights


def _segment_text(text: str, aspect: Aspect, weights: np.ndarray) -> Iterator[TextSegment]:
    for (weight, in_aspect), indices in groupby(range(len(text)), lambda i: (weights[i], aspect.overlaps(i, i + 1))):
        yield TextSegment("".join(text[index] for index in indices), float(weight), in_aspect)
