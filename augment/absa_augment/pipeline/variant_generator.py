"""Run a job's operations on sentences, and collect the results as shard rows."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from absa_augment.operations.base import OperationContext, Skip
from absa_augment.operations.keyed_random import KeyedRandom
from absa_augment.pipeline.job import AugmentationJob
from absa_augment.schema.edits import Range, apply_edits
from absa_augment.schema.skip_reasons import SkipReason
from absa_corpora.schema.operation_names import ORIGINAL
from absa_corpora.schema.records import Sentence
from absa_corpora.utils.hashing import hash_values


class _View(NamedTuple):
    """One version of a sentence's text. `changed_ranges` are relative to the original."""

    view_id: str
    sentence: Sentence
    targets: tuple[int, ...]
    changed_ranges: list[Range]


class VariantGenerator:
    """Accumulates `rows`, in the order of SHARD_SCHEMA, and the counts of written and skipped rows by operation."""

    def __init__(self, job: AugmentationJob) -> None:
        self.rows: list[tuple[Any, ...]] = []
        self.written_counts: Counter[str] = Counter()
        self.skipped_counts: dict[str, Counter[str]] = defaultdict(Counter)
        self._job = job
        self._steps = [(c.name, c.parent.name, job.registry.operations[c.steps[-1]]) for c in job.registry.chains]

    def add_original(self, context: OperationContext, sentence_id: str, split: str | None) -> None:
        """Start a sentence, and add the row of each of its targets."""
        self._context, self._split = context, split
        self._original = _View(sentence_id, context.sentence, context.targets, [])
        self._example_ids = [aspect.example_id for aspect in context.sentence.aspects]
        self._add_rows(self._original, context.targets, None, ORIGINAL, 0)

    def skip_variants(self, reason: SkipReason) -> None:
        """Count every draw on the current sentence as skipped."""
        for op, _, _ in self._steps:
            self.skipped_counts[op][reason] += self._job.variant_count * len(self._context.targets)

    def add_variants(self) -> None:
        """Add the rows of the current sentence's variants. A text that repeats an earlier variant's is skipped."""
        context, original = self._context, self._original
        views: dict[tuple[str, int], list[_View]] = defaultdict(list)
        for op, parent_op, operation in self._steps:
            skipped_counts, targets_by_text = self.skipped_counts[op], {original.sentence.text: original.targets}
            for variant in range(self._job.variant_count):
                random = KeyedRandom(f"{self._job.seed} {original.view_id} {op} {variant}")
                parents = [original] if parent_op == ORIGINAL else views[parent_op, variant]
                if parent_op != ORIGINAL:
                    orphan_count = len(set(original.targets).difference(*(parent.targets for parent in parents)))
                    skipped_counts[SkipReason.NO_PARENT_VARIANT.format(parent=parent_op)] += orphan_count
                for parent in parents:
                    inputs = context if parent is original else context.derive_context(parent.sentence, parent.targets)
                    for result in operation(inputs, random):
                        targets = parent.targets if result.targets is None else result.targets
                        if isinstance(result, Skip):
                            skipped_counts[result.reason] += len(targets)
                            continue
                        sentence, changed_ranges = apply_edits(parent.sentence, result.edits, parent.changed_ranges)
                        if result.polarities:
                            sentence = _relabel_aspects(sentence, result.polarities)
                        view = _View(
                            hash_values(original.view_id, op, sentence.text), sentence, targets, changed_ranges
                        )
                        views[op, variant].append(view)
                        if previous_targets := targets_by_text.get(sentence.text, ()):
                            targets = tuple([index for index in targets if index not in previous_targets])
                            skipped_counts[SkipReason.DUPLICATE_VARIANT] += len(view.targets) - len(targets)
                        targets_by_text[sentence.text] = previous_targets + targets
                        self._add_rows(view, targets, parent.view_id, op, variant)

    def _add_rows(self, view: _View, targets: Sequence[int], parent_view_id: str | None, op: str, variant: int) -> None:
        (sentence_id, (source_text, source_aspects), _, _), (text, aspects) = self._original, view.sentence
        added = [aspect[:4] for aspect in aspects[len(source_aspects) :]] if len(aspects) > len(source_aspects) else ()
        for index in targets:
            self.rows.append((
                self._example_ids[index], sentence_id, view.view_id, parent_view_id, self._split, op, variant, text,
                *aspects[index][:4], source_text, source_aspects[index].polarity, added, view.changed_ranges,
            ))  # fmt: skip
        self.written_counts[op] += len(targets)


def _relabel_aspects(sentence: Sentence, polarities: Mapping[int, str]) -> Sentence:
    aspects = (
        aspect._replace(polarity=polarities[index]) if index in polarities else aspect
        for index, aspect in enumerate(sentence.aspects)
    )
    return Sentence(sentence.text, tuple(aspects))
