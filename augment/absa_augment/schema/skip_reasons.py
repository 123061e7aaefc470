"""Why an aspect gets no phrase or no variant. The values are stored in AspectSets and manifests."""

from enum import StrEnum


class SkipReason(StrEnum):
    NO_SPAN = "no span"

    # Phrase selection
    NO_CONSTITUENT = "no short constituent reads as a unit"
    CONFLICTING_ASPECT = "holds an aspect of another polarity"
    NO_OPINION_WORDS = "no words that judge it"

    # Opinion detection
    NEUTRAL = "neutral"
    OVERLAPPING_ASPECT = "overlaps another aspect"
    NO_OPINION = "no opinion found"
    INDIRECT_OPINION = "the opinion is mixed or indirect"
    RESIDUAL_NEGATIVITY = "the rest of the sentence would contradict it"

    # Operations
    NO_COMPATIBLE_PHRASE = "no phrase in the AspectSet fits"
    NO_EDITABLE_WORD = "no word can be changed"
    SHARED_OPINION = "its opinion is shared with an aspect that must stay"
    NO_ATTACHED_OPINION = "no opinion of its own was found"
    IRREVERSIBLE_OPINION = "the opinion has no antonym and cannot be negated"
    NO_SAME_POLARITY_ASPECT = "no other aspect has its polarity"
    NO_OTHER_REVERSIBLE_ASPECT = "no other aspect can be reversed"
    NO_REVERSIBLE_ASPECT = "no aspect can be reversed"
    NO_PROPOSAL = "the operation proposed no edit"
    EDIT_OVERLAPS_ASPECT = "an edit overlaps an aspect"

    # Variant generation
    DUPLICATE_VARIANT = "same as an earlier variant"
    NOT_ENGLISH = "not English"
    NO_PARENT_VARIANT = "no {parent} variant"
