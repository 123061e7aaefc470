"""The edits that add a negation to an opinion word, or remove one."""

from spacy.tokens import Token

from absa_augment.language.lexicon import look_up_word
from absa_augment.language.text import match_case
from absa_augment.language.word_lists.opinion_words import QUANTITY_NOUNS, STATIVE_VERBS
from absa_augment.language.word_lists.reversal_words import (
    AFFIRMATIVE_FORMS,
    CONTRACTION_STEMS,
    INDEFINITE_DETERMINERS,
    NEGATED_AUXILIARY_BY_TAG,
    PRESENCE_FORMS,
    REMOVABLE_NEGATIONS,
)
from absa_augment.schema.edits import Edit


def get_end_offset(token: Token) -> int:
    return token.idx + len(token)


def remove_negation(negation: Token) -> tuple[Edit, ...]:
    word, doc, end = negation.lower_.replace("’", "'"), negation.doc, get_end_offset(negation)
    if word in AFFIRMATIVE_FORMS:
        return _replace_token(negation, AFFIRMATIVE_FORMS[word])
    if word not in REMOVABLE_NEGATIONS or doc.text[end:].startswith("-"):
        return ()
    if negation.i and not (stem := negation.nbor(-1)).whitespace_ and stem.is_alpha:
        return (Edit(stem.idx, end, match_case(CONTRACTION_STEMS.get(stem.lower_, stem.lower_), stem.text)),)
    return (Edit(negation.idx, min(end + len(negation.whitespace_), len(doc.text)), ""),)


def negate_clause(word: Token) -> tuple[Edit, ...]:
    """Negate the word's verb, with "not" after its auxiliary, "never" or "do not". Failing that, negate the word."""
    if word.lower_ == "no":
        return _replace_token(word, "good" if word.head.tag_ == "NNS" else "a good")
    if word.lower_ in PRESENCE_FORMS:
        return _replace_token(word, PRESENCE_FORMS[word.lower_])
    if word.lower_ in QUANTITY_NOUNS and word.doc[word.i + 1 : word.i + 2].text == "of":
        first = word.left_edge
        return (Edit(first.idx, get_end_offset(word.nbor()), match_case("too little", first.text)),)
    if word.tag_ == "VB" and word.dep_ == "xcomp" and word.head.lemma_ == "have":
        return negate_clause(word.head)  # "had to replace" becomes "did not have to replace"
    if word.lower_ == "like" and word.pos_ != "VERB":
        return _replace_token(word, "dislike")
    if (verb := _find_governing_verb(word)) is not None:
        auxiliaries = [child for child in verb.children if child.dep_ in ("aux", "auxpass") and child.tag_ != "TO"]
        if auxiliaries or verb.lemma_ == "be":
            offset = get_end_offset((auxiliaries or [verb])[0])
            return (Edit(offset, offset, " not"),)
        is_past_event = verb is word and verb.tag_ == "VBD" and verb.lemma_ not in STATIVE_VERBS
        if is_past_event and look_up_word(verb.text).sentiment <= 0 and verb.is_lower:
            return (Edit(verb.idx, verb.idx, "never "),)
        is_bare_infinitive = verb.tag_ == "VB" and verb.dep_ == "ccomp"  # as in "I had the fan go bad"
        is_infinitive = is_bare_infinitive or verb.dep_ == "xcomp" or any(c.tag_ == "TO" for c in verb.children)
        if verb.tag_ in NEGATED_AUXILIARY_BY_TAG and not is_infinitive:
            return _replace_token(verb, f"{NEGATED_AUXILIARY_BY_TAG[verb.tag_]} {verb.lemma_.lower()}")
    if word.pos_ == "NOUN" and word.dep_ not in ("compound", "nmod", "acomp"):
        return _negate_noun(word)
    return negate_phrase(word)


def negate_phrase(word: Token) -> tuple[Edit, ...]:
    """Insert "not" before the word and its adverbs."""
    if word.pos_ not in ("ADJ", "VERB", "ADV", "NOUN"):
        return ()
    first = word
    while first.i and (previous := first.nbor(-1)).head in (word, first):
        if not (previous.dep_ in ("advmod", "npadvmod") or previous.tag_ == "HYPH"):
            break
        first = previous
    if first.idx and word.doc.text[first.idx - 1] not in ' ("':
        return ()
    if word.tag_ in ("JJS", "VB") or first.lower_ in ("bit", "little", "lot"):
        return ()
    is_initial = first.is_sent_start and first.is_title
    # "Not completely raw" would still be negative, so the negation replaces such an adverb.
    replaces_adverb = first.i + 1 == word.i and first.lower_.endswith("ly")
    if is_initial and not replaces_adverb:
        return (Edit(first.idx, get_end_offset(first), f"Not {first.lower_}"),)
    edits = [Edit(first.idx, word.idx if replaces_adverb else first.idx, "Not " if is_initial else "not ")]
    if first.i and (article := first.nbor(-1)).lower_ == "an":
        edits.append(Edit(article.idx + 1, get_end_offset(article), ""))
    return tuple(edits)


def _find_governing_verb(word: Token) -> Token | None:
    is_manner_adverb = (word.pos_, word.head.pos_, word.dep_) == ("ADV", "VERB", "advmod")
    if is_manner_adverb or (word.pos_ == "NOUN" and word.dep_ in ("attr", "dobj")):
        return word.head
    if word.pos_ == "ADJ" and word.dep_ == "acomp" and not word.conjuncts:
        return word.head if word.head.pos_ == "VERB" or word.head.lower_ == "be" else None
    is_predicate = word.pos_ == "VERB" and word.dep_ not in ("amod", "acomp", "acl")
    return word if word.tag_ in NEGATED_AUXILIARY_BY_TAG or is_predicate else None


def _negate_noun(noun: Token) -> tuple[Edit, ...]:
    """Change "a problem" and "problems" to "no problem" and "no problems". "The problem" cannot be negated."""
    first = noun.left_edge
    if first.lower_ in INDEFINITE_DETERMINERS and first.head == noun:
        return _replace_token(first, "no")
    if any(child.dep_ in ("det", "poss", "nummod") for child in noun.children) or not first.is_lower:
        return ()
    return (Edit(first.idx, first.idx, "no "),)


def _replace_token(token: Token, replacement: str) -> tuple[Edit]:
    return (Edit(token.idx, get_end_offset(token), match_case(replacement, token.text)),)
