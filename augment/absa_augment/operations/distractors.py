"""Add phrases about other aspects: AddDiff (Xing et al. 2020), AddDiffMix (Liu et al. 2023), and our `distract`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from absa_augment.language.lexicon import decapitalize_text
from absa_augment.language.text import find_sentence_range
from absa_augment.operations.base import EditProposal, Operation, OperationContext, Skip, requires
from absa_augment.operations.keyed_random import KeyedRandom
from absa_augment.schema.edits import Edit, Range
from absa_augment.schema.phrases import Phrase
from absa_augment.schema.skip_reasons import SkipReason
from absa_corpora.schema.records import NEGATIVE, NEUTRAL, OPPOSITE_POLARITY, POSITIVE, Aspect, Sentence

_INITIAL_CONNECTIVE = re.compile(r"\s*((?:but|and|however|yet|also)\b,? +(?=\w))?", re.IGNORECASE)
_MAX_ADDED_PHRASES = 3


class ConnectiveTemplate(NamedTuple):
    """Phrases are inserted between `prefix` and `suffix`, before or after the sentence."""

    is_prepended: bool
    prefix: str
    suffix: str = ""


_ALTHOUGH = ConnectiveTemplate(True, "Although ", ", ")
_BUT, _AND = ConnectiveTemplate(False, ", but "), ConnectiveTemplate(False, ", and ")
_VARIED_TEMPLATES = (
    _ALTHOUGH,
    ConnectiveTemplate(True, "While ", ", "),
    *(ConnectiveTemplate(True, "", suffix) for suffix in (", but ", " and ", ", ")),
    *(_BUT, _BUT, _AND),
    *(ConnectiveTemplate(False, prefix) for prefix in (" but ", " and ", ", though ", ", ")),
)


def _create_operation(
    templates: Sequence[ConnectiveTemplate], get_phrase_polarities: Callable[[str], Sequence[str]]
) -> Operation:
    """Aspects of one sentence that have the same polarity share one text."""

    @requires(phrases=True)
    def add_phrases(context: OperationContext, random: KeyedRandom) -> Iterator[EditProposal | Skip]:
        for (polarity, bounds), targets in _group_targets(context, lambda aspect: aspect.polarity or "").items():
            if phrases := _sample_phrases(context, get_phrase_polarities(polarity), random):
                yield EditProposal(
                    [_join_phrases(context.sentence, bounds, phrases, random.choice(templates))], targets
                )
            else:
                yield Skip(SkipReason.NO_COMPATIBLE_PHRASE, targets)

    return add_phrases


def _get_opposite_polarities(polarity: str) -> Sequence[str]:
    return (NEGATIVE, POSITIVE) if polarity == NEUTRAL else (OPPOSITE_POLARITY[polarity],)


adddiffmix = _create_operation([_ALTHOUGH, _BUT], _get_opposite_polarities)
adddiff = _create_operation([_BUT], _get_opposite_polarities)
addsame = _create_operation([_AND], lambda polarity: (polarity,))


@requires(phrases=True)
def distract(context: OperationContext, random: KeyedRandom) -> Iterator[EditProposal | Skip]:
    """Neither the phrases' polarities nor the connective depend on the label, so one text serves all aspects."""
    for (_, bounds), targets in _group_targets(context, lambda _: "").items():
        if phrases := _sample_phrases(context, (NEGATIVE, POSITIVE) * 3 + (NEUTRAL,), random):
            template, adds_leads = random.choice(_VARIED_TEMPLATES), bool(random.randrange(2))
            yield EditProposal([_join_phrases(context.sentence, bounds, phrases, template, adds_leads)], targets)
        else:
            yield Skip(SkipReason.NO_COMPATIBLE_PHRASE, targets)


def _sample_phrases(context: OperationContext, polarities: Sequence[str], random: KeyedRandom) -> list[Phrase]:
    phrase_count = 1 + random.randrange(_MAX_ADDED_PHRASES)
    return context.sample_phrases([random.choice(polarities) for _ in range(phrase_count)], random)


def _group_targets(
    context: OperationContext, get_key: Callable[[Aspect], str]
) -> dict[tuple[str, Range], tuple[int, ...]]:
    """Group the targets by their key, and by the range of their sentence in the review."""
    groups: dict[tuple[str, Range], tuple[int, ...]] = defaultdict(tuple)
    for index in context.targets:
        aspect = context.sentence.aspects[index]
        groups[get_key(aspect), find_sentence_range(context.sentence, aspect)] += (index,)
    return groups


def _join_phrases(
    sentence: Sentence, bounds: Range, phrases: list[Phrase], template: ConnectiveTemplate, adds_leads: bool = True
) -> Edit:
    text, spans = template.prefix, []
    for index, phrase in enumerate(phrases):
        text += "" if index == 0 else " and " if index == len(phrases) - 1 else ", "
        text += phrase.lead * adds_leads
        spans.append((len(text) + phrase.start, len(text) + phrase.end, phrase.polarity))
        text += decapitalize_text(phrase.phrase)
    text += template.suffix
    if template.is_prepended and text[0].isascii():
        text = text[0].upper() + text[1:]
    aspects = tuple(Aspect(text[start:end], start, end, polarity) for start, end, polarity in spans)
    return (_prepend_text if template.is_prepended else _append_text)(sentence, *bounds, text, aspects)


def _prepend_text(sentence: Sentence, start: int, end: int, text: str, aspects: tuple[Aspect, ...]) -> Edit:
    """`text` replaces an initial connective, and the sentence's first word is decapitalised."""
    match = _INITIAL_CONNECTIVE.match(sentence.text, start, end)
    assert match
    first, last = match.span(1) if match[1] else (match.end(), match.end())
    if sentence.overlaps_aspect(start, last):
        return Edit(start, start, text, aspects)
    initial = decapitalize_text(sentence.text[last:end])[:1]
    if initial != sentence.text[last : last + 1] and not sentence.overlaps_aspect(last, last + 1):
        return Edit(first, last + 1, text + initial, aspects)
    return Edit(first, last, text, aspects)


def _append_text(sentence: Sentence, start: int, end: int, text: str, aspects: tuple[Aspect, ...]) -> Edit:
    """`text` goes before the final punctuation. A full stop is added if there is none."""
    content_end = start + len(sentence.text[start:end].rstrip().rstrip(".!?…,; "))
    offset = max([content_end, *(aspect.end or 0 for aspect in sentence.aspects if aspect.overlaps(start, end))])
    return Edit(offset, offset, text + ("" if sentence.text[offset:end].strip() else "."), aspects)
