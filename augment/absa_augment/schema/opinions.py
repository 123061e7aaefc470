"""The opinions of a sentence, as plain data that does not refer to its parse."""

from typing import NamedTuple

from absa_augment.schema.edits import Edit, Range
from absa_augment.schema.skip_reasons import SkipReason


class Opinion(NamedTuple):
    """An opinion word at `text[start:end]`, and how it can be reversed.

    Attributes:
        antonym_pos: The WordNet part of speech of its antonyms. It is empty if the word cannot be replaced.
        form: a or r for a plain adjective or adverb, er or est for a compared one, NN or NNS for a subject.
        negation_edits: The edits that remove its negation or add one. It is empty if neither is possible.
        article_range: An "a" or "an" directly before it.
    """

    start: int
    end: int
    antonym_pos: str
    form: str
    negation_edits: tuple[Edit, ...]
    article_range: Range | None


class Connective(NamedTuple):
    """An "and" or "but" between two opinions."""

    start: int
    end: int
    left_opinion_index: int
    right_opinion_index: int


class SentenceOpinions(NamedTuple):
    """The opinions of one sentence.

    Attributes:
        indices_by_aspect: For each aspect, its indices into `opinions`, or why it cannot be reversed.
        attached_aspects: The indices of the aspects that an opinion directly modifies. These keep their label when
            other aspects are reversed.
    """

    opinions: tuple[Opinion, ...]
    indices_by_aspect: tuple[frozenset[int] | SkipReason, ...]
    connectives: tuple[Connective, ...]
    attached_aspects: frozenset[int]

    def get_opinion_indices(self, aspect_index: int) -> frozenset[int]:
        """Return the aspect's indices into `opinions`. The set is empty if it cannot be reversed."""
        indices = self.indices_by_aspect[aspect_index]
        return frozenset() if isinstance(indices, SkipReason) else indices
