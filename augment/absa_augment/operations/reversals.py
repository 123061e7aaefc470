"""Reverse opinions: RevTgt and RevNon (Xing et al. 2020), and our `reverse`, which combines them."""

from collections.abc import Iterator
from itertools import pairwise

from absa_augment.language.lexicon import look_up_word
from absa_augment.language.text import match_case, select_article
from absa_augment.language.word_lists.reversal_words import (
    ASPECT_SPECIFIC_OPINIONS,
    EMOTION_ADJECTIVES,
    GENERIC_OPINIONS,
    WRONG_SENSE_ANTONYMS,
)
from absa_augment.operations.base import EditProposal, OperationContext, Skip, requires
from absa_augment.operations.keyed_random import KeyedRandom
from absa_augment.schema.edits import Edit
from absa_augment.schema.opinions import Opinion
from absa_augment.schema.skip_reasons import SkipReason
from absa_corpora.schema.records import OPPOSITE_POLARITY


@requires(phrases=True, opinions=True)
def revtgt(context: OperationContext, random: KeyedRandom) -> Iterator[EditProposal | Skip]:
    """Reverse the target, and flip its label."""
    for target in context.targets:
        group = _find_shared_opinion_aspects(context, target)
        edits = group if isinstance(group, SkipReason) else _reverse_aspects(context, group, random, is_varied=False)
        if isinstance(edits, SkipReason):
            yield Skip(edits, (target,))
        else:
            yield EditProposal(edits, (target,), _flip_polarities(context, frozenset([target])))


@requires(phrases=True, opinions=True)
def revnon(context: OperationContext, random: KeyedRandom) -> Iterator[EditProposal | Skip]:
    """Reverse the other aspects that have the target's polarity. The target keeps its label."""
    aspects = context.sentence.aspects
    for target in context.targets:
        others = [i for i in context.targets if i != target and aspects[i].polarity == aspects[target].polarity]
        groups = _list_reversible_groups(context, others)
        edits: list[Edit] | SkipReason
        if not others:
            edits = SkipReason.NO_SAME_POLARITY_ASPECT
        elif target not in context.opinions.attached_aspects:
            edits = SkipReason.NO_ATTACHED_OPINION
        elif selected := frozenset().union(*(group for group in groups if target not in group)):
            edits = _reverse_aspects(context, selected, random, is_varied=False)
        else:
            edits = SkipReason.SHARED_OPINION if groups else SkipReason.NO_OTHER_REVERSIBLE_ASPECT
        yield Skip(edits, (target,)) if isinstance(edits, SkipReason) else EditProposal(edits, (target,))


@requires(phrases=True, opinions=True)
def reverse(context: OperationContext, random: KeyedRandom) -> Iterator[EditProposal | Skip]:
    """Reverse a random subset of the opinions, by antonym or negation, and label every aspect by the result."""
    if not (groups := _list_reversible_groups(context, list(context.targets))):
        yield Skip(SkipReason.NO_REVERSIBLE_ASPECT)
        return
    selected = random.choice(groups).union(*(group for group in groups if random.randrange(3) == 0))
    if isinstance(edits := _reverse_aspects(context, selected, random, is_varied=True), SkipReason):
        yield Skip(edits)
        return
    # The label of an aspect with no attached opinion may depend on one that is now reversed, so it is unknown.
    aspects, known = context.sentence.aspects, selected | context.opinions.attached_aspects
    reversed_polarities = {aspects[index].polarity for index in selected}
    unknown = tuple(i for i in context.targets if i not in known and aspects[i].polarity in reversed_polarities)
    targets = tuple(index for index in context.targets if index not in unknown)
    yield EditProposal(edits, targets, _flip_polarities(context, selected))
    yield Skip(SkipReason.NO_ATTACHED_OPINION, unknown)


def _flip_polarities(context: OperationContext, aspect_indices: frozenset[int]) -> dict[int, str]:
    return {index: OPPOSITE_POLARITY[context.sentence.aspects[index].polarity or ""] for index in aspect_indices}


def _list_reversible_groups(context: OperationContext, aspect_indices: list[int]) -> list[frozenset[int]]:
    results = (_find_shared_opinion_aspects(context, index) for index in aspect_indices)
    return list(dict.fromkeys(result for result in results if not isinstance(result, SkipReason)))


def _find_shared_opinion_aspects(context: OperationContext, target: int) -> frozenset[int] | SkipReason:
    """Return the target, and the aspects that share an opinion with it, as in "great food and wine"."""
    get_indices, aspects = context.opinions.get_opinion_indices, context.sentence.aspects
    if isinstance(opinion_indices := context.opinions.indices_by_aspect[target], SkipReason):
        return opinion_indices
    group = {target}
    while new_members := {index for index in range(len(aspects)) if get_indices(index) & opinion_indices} - group:
        group |= new_members
        opinion_indices = opinion_indices.union(*map(get_indices, new_members))
    return frozenset(group) if len({aspects[index].polarity for index in group}) == 1 else SkipReason.SHARED_OPINION


def _reverse_aspects(
    context: OperationContext, aspect_indices: frozenset[int], random: KeyedRandom, is_varied: bool
) -> list[Edit] | SkipReason:
    """Return the edits that reverse every opinion of these aspects, and correct "and" and "but"."""
    (text, aspects), get_indices = context.sentence, context.opinions.get_opinion_indices
    polarity_by_opinion = {n: aspect.polarity for i, aspect in enumerate(aspects) for n in get_indices(i)}
    selected = {index for aspect_index in aspect_indices for index in get_indices(aspect_index)}
    edits: set[Edit] = set()
    for index in sorted(selected):
        if not (opinion_edits := _reverse_opinion(context, context.opinions.opinions[index], random, is_varied)):
            return SkipReason.IRREVERSIBLE_OPINION
        edits.update(opinion_edits)
    unchanged = [opinion for index, opinion in enumerate(context.opinions.opinions) if index not in selected]
    if any(opinion.negation_edits and edits >= set(opinion.negation_edits) for opinion in unchanged):
        return SkipReason.SHARED_OPINION
    for start, end, left, right in context.opinions.connectives:
        if (left in selected) != (right in selected):
            connective = "but" if polarity_by_opinion[left] == polarity_by_opinion[right] else "and"
            edits.add(Edit(start, end, match_case(connective, text[start:end])))
    sorted_edits = sorted(edit for edit in edits if edit.text != text[edit.start : edit.end])
    has_overlap = any(first.end > second.start for first, second in pairwise(sorted_edits))
    return SkipReason.IRREVERSIBLE_OPINION if has_overlap else sorted_edits


def _reverse_opinion(
    context: OperationContext, opinion: Opinion, random: KeyedRandom, is_varied: bool
) -> tuple[Edit, ...]:
    """Remove a negation, else substitute an antonym, else add a negation. `is_varied` negates with probability 0.4."""
    text = context.sentence.text
    word = text[opinion.start : opinion.end]
    antonyms = _find_antonyms(context, word, opinion)
    if not antonyms or (is_varied and opinion.negation_edits and random.randrange(5) < 2):
        return opinion.negation_edits
    has_direct_antonym = antonyms[0] in look_up_word(word).antonyms.get(opinion.antonym_pos, ())
    antonym = antonyms[0] if has_direct_antonym and not is_varied else random.choice(antonyms)
    edit = Edit(opinion.start, opinion.end, match_case(antonym, word))
    if opinion.article_range is None:
        return (edit,)
    start, end = opinion.article_range
    return edit, Edit(start, end, match_case(select_article(antonym), text[start:end]))


def _find_antonyms(context: OperationContext, word: str, opinion: Opinion) -> list[str]:
    """Return WordNet's antonym, and then the most similar opposite opinions that the AspectSet uses."""
    if word.lower() == "well":
        return list(GENERIC_OPINIONS["r", -1]) if opinion.antonym_pos else []
    entry = look_up_word(word)
    direct = [other for other in entry.antonyms.get(opinion.antonym_pos, []) if other not in WRONG_SENSE_ANTONYMS][:1]
    if not (opinion.antonym_pos and opinion.form and entry.sentiment):
        return direct
    mined = [
        other
        for other in entry.opposites
        if other in context.phrase_pool.opinion_words[-entry.sentiment]
        and opinion.form == ("r" if look_up_word(other).dominant_pos == "r" else "a")
        and other not in WRONG_SENSE_ANTONYMS
        and other not in ASPECT_SPECIFIC_OPINIONS
        and (other in EMOTION_ADJECTIVES) == word.lower().endswith("ed")
    ]
    return [*direct, *mined[:4]] or list(GENERIC_OPINIONS.get((opinion.form, -entry.sentiment), ()))
