"""The interface of every operation, built-in or the user's."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from absa_augment.language.editable_words import Word, select_editable_words, split_words
from absa_augment.language.lexicon import extract_stems
from absa_augment.operations.keyed_random import KeyedRandom
from absa_augment.operations.phrase_pool import PhrasePool, Stems
from absa_augment.schema.edits import Edit
from absa_augment.schema.opinions import SentenceOpinions
from absa_augment.schema.phrases import Phrase
from absa_corpora.schema.records import Sentence


@dataclass
class OperationContext:
    """The input of an operation. It is shared by all draws on one sentence, so it must not be modified.

    Attributes:
        sentence: The text and all its aspects.
        targets: The indices, in `sentence.aspects`, of the labelled aspects that need a variant.
        protect: Whether `editable_words` excludes negations and possible opinions.
    """

    sentence: Sentence
    targets: tuple[int, ...]
    protect: bool = True
    _phrase_pool: PhrasePool | None = None
    _opinions: SentenceOpinions | None = None

    @cached_property
    def words(self) -> list[Word]:
        """Every word of the text, as (start, end, text)."""
        return split_words(self.sentence.text)

    @cached_property
    def editable_words(self) -> list[Word]:
        """The words that can be changed without affecting an aspect or, with `protect`, its label."""
        return select_editable_words(self.sentence, self.words, self.protect)

    @property
    def opinions(self) -> SentenceOpinions:
        """The opinions in the sentence's parse. The operation needs `@requires(opinions=True)`."""
        if self._opinions is None:
            raise RuntimeError("context.opinions needs @requires(opinions=True) on the operation.")
        return self._opinions

    @property
    def phrase_pool(self) -> PhrasePool:
        if self._phrase_pool is None:
            raise RuntimeError("the AspectSet's phrases need @requires(phrases=True) on the operation.")
        return self._phrase_pool

    def sample_phrases(self, polarities: Sequence[str], random: KeyedRandom) -> list[Phrase]:
        """Return up to one AspectSet phrase for each of `polarities`. The operation needs `@requires(phrases=True)`.

        No phrase shares an aspect with the sentence or with another, or comes from a dev or excluded sentence.
        """
        return self.phrase_pool.sample_phrases(polarities, self._stems, random)

    def derive_context(self, sentence: Sentence, targets: tuple[int, ...]) -> OperationContext:
        """Return the context of a variant. It has no opinions, as only originals are parsed."""
        return OperationContext(sentence, targets, self.protect, self._phrase_pool)

    @cached_property
    def _stems(self) -> Stems:
        terms = " ".join(aspect.term for aspect in self.sentence.aspects)
        return Stems(extract_stems(self.sentence.text), extract_stems(terms))


class EditProposal(NamedTuple):
    """The edits that make one variant's text.

    Attributes:
        edits: Edits of the sentence's text, which must not overlap each other.
        targets: The aspects that get a row with this text. The default is `context.targets`.
        polarities: The new polarity of each aspect whose label changes, by its index.
    """

    edits: Sequence[Edit]
    targets: tuple[int, ...] | None = None
    polarities: Mapping[int, str] = {}


class Skip(NamedTuple):
    """No variant for `targets`, by default `context.targets`. The manifest counts them under `reason`."""

    reason: str
    targets: tuple[int, ...] | None = None


type Operation = Callable[[OperationContext, KeyedRandom], Iterable[EditProposal | Skip]]


class Requirements(NamedTuple):
    phrases: bool = False
    opinions: bool = False


def requires[T](*, phrases: bool = False, opinions: bool = False) -> Callable[[T], T]:
    """Declare the inputs of an operation that need a parse of the corpus.

    Args:
        phrases: It calls `context.sample_phrases`.
        opinions: It reads `context.opinions`. It can then only be the first step of `a+b`.

    Returns:
        A decorator for the operation's function or class.
    """

    def set_requirements(operation: Any) -> Any:
        operation.requirements = Requirements(phrases, opinions)
        return operation

    return set_requirements


def get_requirements(operation: Operation) -> Requirements:
    return getattr(operation, "requirements", Requirements())
