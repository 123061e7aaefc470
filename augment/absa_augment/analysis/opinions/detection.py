"""Detect each aspect's opinion words. No opinion labels are needed."""

from spacy.tokens import Doc, Token

from absa_augment.analysis.opinions.polarity import (
    OpinionToken,
    get_sentiment,
    is_failure_verb,
    is_functioning_verb,
    is_irrealis,
    is_negation_removable,
    is_predicative,
)
from absa_augment.analysis.opinions.syntax import (
    find_aspect_head,
    find_nearest_head,
    iter_adjacent_candidates,
    iter_coordinated_adjectives,
    iter_dependency_candidates,
    list_tokens_between,
    measure_tree_distance,
)
from absa_augment.language.word_lists.opinion_words import (
    ABSENCE_PREDICATES,
    ABSENCE_WORDS,
    ANAPHORS,
    DAMAGE_VERBS,
    DISLIKE_VERBS,
    EVALUATIVE_NOUNS,
    MEASURE_WORDS,
    QUANTITY_NOUNS,
    SENTENCE_ADVERBS,
)
from absa_augment.schema.skip_reasons import SkipReason
from absa_corpora.schema.records import OPPOSITE_POLARITY, POSITIVE, Aspect, Sentence

type DetectionResult = list[OpinionToken] | SkipReason


def detect_opinions(sentence: Sentence, doc: Doc) -> list[DetectionResult]:
    """For each aspect, return all opinions that a reversal must change, or the reason why a reversal is not safe."""
    non_aspect_tokens = {token for token in doc if not sentence.overlaps_aspect(token.idx, token.idx + len(token))}
    heads = [find_aspect_head(doc, aspect) for aspect in sentence.aspects]
    adjacent = [[w for w in iter_adjacent_candidates(doc, a) if w in non_aspect_tokens] for a in sentence.aspects]
    candidates = [
        [] if head is None else _list_candidates(head, words, non_aspect_tokens)
        for head, words in zip(heads, adjacent, strict=True)
    ]
    assigned_tokens = {word for words in candidates for word in words}
    polar_tokens = [word for word in sorted(non_aspect_tokens) if get_sentiment(word)]

    def detect_for_aspect(index: int, aspect: Aspect) -> DetectionResult:
        head, other_aspects = heads[index], sentence.aspects[:index] + sentence.aspects[index + 1 :]
        if aspect.polarity not in OPPOSITE_POLARITY:
            return SkipReason.NEUTRAL
        if head is None or aspect.start is None or aspect.end is None:
            return SkipReason.NO_SPAN
        if any(other.overlaps(aspect.start, aspect.end) for other in other_aspects):
            return SkipReason.OVERLAPPING_ASPECT
        words = [word for word in polar_tokens if word.sent == head.sent]
        unassigned = [word for word in words if word not in assigned_tokens and find_nearest_head(word, heads) == head]
        nearby = [word for word in words if _is_nearby(word, head) and _applies_to_aspect(word, head)]
        sign = 1 if aspect.polarity == POSITIVE else -1
        result = _select_attached_opinions(head, candidates[index], adjacent[index], sign, bool(nearby))
        if not isinstance(result, SkipReason):
            unattached = [word for word in unassigned if word in nearby] if result else nearby
            result = _add_unattached_opinions(result, unattached, sign, non_aspect_tokens)
        if isinstance(result, SkipReason) or sign > 0:
            return result
        is_unsafe = _has_residual_negativity(result, unassigned, has_attached_opinion(doc, aspect, result))
        return SkipReason.RESIDUAL_NEGATIVITY if is_unsafe else result

    return [detect_for_aspect(index, aspect) for index, aspect in enumerate(sentence.aspects)]


def has_attached_opinion(doc: Doc, aspect: Aspect, opinions: list[OpinionToken]) -> bool:
    """Whether one of `opinions` directly modifies the aspect, so that its label does not depend on other aspects."""
    head = find_aspect_head(doc, aspect)
    return head is not None and any(
        word in iter_adjacent_candidates(doc, aspect)
        or (measure_tree_distance(word, head) <= 2 and word in iter_dependency_candidates(head))
        for word, _ in opinions
    )


def _list_candidates(head: Token, adjacent_words: list[Token], non_aspect_tokens: set[Token]) -> list[Token]:
    """An aspect that has an adjacent opinion takes none from an earlier item of a list."""
    words = [word for word in iter_dependency_candidates(head) if word in non_aspect_tokens]
    if adjacent_words:
        words = [w for w in words if w.i > head.i or all(t.text != "," for t in list_tokens_between(w, head))]
    return words + adjacent_words


def _has_residual_negativity(opinions: list[OpinionToken], unassigned_tokens: list[Token], is_attached: bool) -> bool:
    """Whether the sentence would stay negative after reversing `opinions`. Length counts as evidence of that."""
    words = {word for word, _ in opinions}
    negative_count = sum(word not in words and OpinionToken.from_word(word).sign < 0 for word in unassigned_tokens)
    length = sum(token.is_alpha for token in opinions[0].word.sent)
    return negative_count + (length > 25) + (length > 35) + (not is_attached) > 1


def _select_attached_opinions(
    head: Token, words: list[Token], adjacent_words: list[Token], sign: int, has_nearby_sentiment: bool
) -> DetectionResult:
    """Return the opinions among `words`, which the parse links to the aspect.

    A measure word, as in "a long wait", counts only if no sentiment word is nearby.
    """
    candidates = list(map(OpinionToken.from_word, dict.fromkeys(words)))

    def is_within(candidate: OpinionToken, max_distance: int) -> bool:
        return measure_tree_distance(candidate.word, head) <= max_distance

    if sign < 0 and (failures := [c for c in candidates if is_failure_verb(c.word, head) and c.negation is None]):
        return failures + [c for c in candidates if c.sign == sign and c.word.pos_ == "VERB" and c not in failures]
    absences = [
        c for c in candidates if (c.word.lower_ == "no" and c.word.head == head) or c.word.lower_ in ABSENCE_PREDICATES
    ]
    if sign < 0 and absences:
        return absences
    polar = [c for c in candidates if get_sentiment(c.word) and _applies_to_aspect(c.word, head)]
    # "A sharp edge" is negative, against the lexicon. Such a word is kept only if it is the aspect's only opinion.
    opinions = [c for c in polar if c.sign == sign or c.word.lower_ not in MEASURE_WORDS]
    if polar and not opinions and all(is_within(c, 2) for c in polar):
        return polar
    if any(c.sign != sign for c in opinions) or any(c.word.lower_ in ABSENCE_WORDS for c in candidates):
        return SkipReason.INDIRECT_OPINION
    opinions += [
        c
        for c in candidates
        if c.word.pos_ == "ADJ"
        and not get_sentiment(c.word)
        and (
            (is_predicative(c.word) and (c.word.conjuncts if opinions else is_within(c, 2)))
            or (not (opinions or has_nearby_sentiment) and c.word.lower_ in MEASURE_WORDS and is_within(c, 2))
        )
    ]
    if not opinions:
        adjacent = [c for c in candidates if c.word in adjacent_words]
        opinions = [c for c in adjacent if sign > 0 or c.word.lower_ not in QUANTITY_NOUNS]
    verbs = [c for c in candidates if is_functioning_verb(c.word) and is_within(c, 1 + (head.dep_ == "conj"))]
    return opinions + [v for v in verbs if (v.negation is None) == (sign > 0) and (v.negation or not opinions)]


def _add_unattached_opinions(
    attached: list[OpinionToken], nearby_words: list[Token], sign: int, non_aspect_tokens: set[Token]
) -> DetectionResult:
    """Add the `nearby_words` and coordinated adjectives that would otherwise contradict the reversal."""
    nearby = [OpinionToken.from_word(word) for word in nearby_words if word.lower_ not in ABSENCE_WORDS]
    if not attached and (not nearby or any(opinion.sign != sign for opinion in nearby)):
        return SkipReason.NO_OPINION
    neutral_verbs = {word for word, _ in attached if word.pos_ == "VERB" and not get_sentiment(word)}
    opinions = attached + [each for each in nearby if each.sign == sign and each.word.head not in neutral_verbs]
    for word, _ in opinions:
        for opinion in map(OpinionToken.from_word, iter_coordinated_adjectives(word)):
            if opinion.word in non_aspect_tokens and opinion not in opinions and opinion.sign != -sign:
                opinions.append(opinion)
    for word, negation in opinions:
        if is_irrealis(word) or (negation is not None and not is_negation_removable(negation, sign, non_aspect_tokens)):
            return SkipReason.INDIRECT_OPINION
    return opinions


def _is_nearby(word: Token, head: Token) -> bool:
    """Whether `word` is a few edges from `head` in the tree, or a few words from it with no clause boundary between."""
    gap = list_tokens_between(word, head)
    has_boundary = any(token.is_punct or token.pos_ in ("CCONJ", "SCONJ") for token in gap)
    clause = next((node for node in (word, *word.ancestors) if node.pos_ in ("VERB", "AUX")), word)
    subjects = [child for child in clause.children if child.dep_ in ("nsubj", "nsubjpass")]
    if subjects and not clause.is_ancestor(head) and not (word.i > head.i and subjects[0].lower_ in ANAPHORS):
        return False
    modifies_other_noun = word.dep_ == "amod" and (head in word.head.conjuncts or not word.head.is_ancestor(head))
    if (modifies_other_noun and word.head != head) or word.lower_ in SENTENCE_ADVERBS:
        return False
    if word.tag_ == "VBG" or (word.pos_ == "NOUN" and word.lemma_ not in EVALUATIVE_NOUNS):
        return False
    max_distance = 4 if word.pos_ == "ADJ" and len(gap) <= 8 else 3
    return measure_tree_distance(word, head) <= max_distance or (not has_boundary and len(gap) <= 6)


def _applies_to_aspect(word: Token, head: Token) -> bool:
    """A negative verb applies if the aspect is its agent, or is damaged or disliked. "I refused X" does not."""
    return (
        word.pos_ != "VERB"
        or get_sentiment(word) > 0
        or word.i > head.i
        or word.lemma_ in DISLIKE_VERBS
        or (word.lemma_ in DAMAGE_VERBS and head.head == word)
        or word.dep_ == "amod"
    )
