"""Run a user's operation with seeded global generators, and validate what it returns."""

from collections.abc import Callable, Iterable
from typing import Any

from absa_augment.operations.base import EditProposal, OperationContext, Skip, get_requirements
from absa_augment.operations.keyed_random import KeyedRandom
from absa_augment.schema.edits import AspectOverlapError, Edit, apply_edits
from absa_augment.schema.skip_reasons import SkipReason
from absa_corpora.errors import InputError
from absa_corpora.schema.records import POLARITIES
from absa_corpora.utils.random_state import seed_global_generators
from absa_corpora.utils.user_code import translate_user_errors
from absa_corpora.validation.spans import validate_text


class UserOperation:
    """Wraps a function, a callable object, or a class that is instantiated with no arguments."""

    def __init__(self, name: str, definition: Callable[..., Any]) -> None:
        with translate_user_errors(f"Creating the operation {name!r}"):
            self._name, self._function = name, definition() if isinstance(definition, type) else definition
        self.requirements = get_requirements(self._function)

    def __call__(self, context: OperationContext, random: KeyedRandom) -> list[EditProposal | Skip]:
        description = f"The operation {self._name!r}, on the text {context.sentence.text!r:.80},"
        with translate_user_errors(description), seed_global_generators(random.randrange(2**32)):
            results = self._function(context, random)
            is_single = isinstance(results, EditProposal | Skip | Edit | str) or not isinstance(results, Iterable)
            results = [] if results is None else [results] if is_single else list(results)
        try:
            results = [_validate_result(result, context) for result in results]
        except (ValueError, TypeError) as error:
            raise InputError(f"{description} gave an invalid result: {error}") from None
        uncovered = tuple(set(context.targets).difference(*(result.targets for result in results)))
        return [*results, Skip(SkipReason.NO_PROPOSAL, uncovered)]


def _validate_result(result: object, context: OperationContext) -> EditProposal | Skip:
    """Return `result` with explicit targets, or a Skip if it edits an aspect. Raise ValueError if it is malformed."""
    if not isinstance(result, EditProposal | Skip):
        raise ValueError(
            f"{result!r:.60} is not an EditProposal or a Skip. Yield EditProposal([Edit(start, end, text)])."
        )
    targets = context.targets if result.targets is None else tuple(dict.fromkeys(result.targets))
    if not set(targets) <= set(context.targets):
        raise ValueError(f"targets is {targets}, which is not a subset of context.targets, {context.targets}.")
    if isinstance(result, Skip):
        return Skip(str(result.reason), targets)
    edits, polarities = list(result.edits), dict(result.polarities)
    for edit in edits:
        if not isinstance(edit, Edit) or not isinstance(edit.text, str):
            raise ValueError(f"edits is {result.edits!r:.80}. Give a list of Edit(start, end, text).")
        if any(a.start is None or a.start < 0 or edit.text[a.start : a.end] != a.term for a in edit.aspects):
            raise ValueError(f"the aspects of {edit!r:.120} need offsets of their terms in its text.")
    for index, polarity in polarities.items():
        if index not in range(len(context.sentence.aspects)) or polarity not in POLARITIES:
            raise ValueError(f"polarities is {polarities}. Map aspect indices to {', '.join(POLARITIES)}.")
    try:
        validate_text(apply_edits(context.sentence, edits)[0].text)
    except AspectOverlapError:
        return Skip(SkipReason.EDIT_OVERLAPS_ASPECT, targets)
    return EditProposal(edits, targets, polarities)
