import re

from absa_augment import OperationContext
from absa_augment.analysis.analyzer import analyze_sentences
from absa_augment.operations.phrase_pool import PhrasePool
from absa_augment.operations.registry import resolve_operations
from absa_augment.pipeline.job import AugmentationJob
from absa_augment.pipeline.variant_generator import VariantGenerator
from absa_augment.schema.phrases import Phrase
from absa_corpora.storage.shards import SHARD_SCHEMA
from support.corpora import parse_marked_text


def assert_valid_variant(row):
    text = row["text"]
    assert text[row["start"] : row["end"]] == row["aspect"] and text != row["source_text"]
    assert all(text[start:end] == term for term, start, end, _ in row["added"])
    assert not any(start < row["end"] and row["start"] < end for start, end in row["edits"])
    bounds = [0, *(bound for edit in row["edits"] for bound in edit), len(text)]
    assert bounds == sorted(bounds)
    untouched = [re.escape(text[start:end]) for start, end in zip(bounds[::2], bounds[1::2], strict=True)]
    pattern = untouched[0] + "".join(f"(?>.*?{piece})" for piece in untouched[1:-1]) + f".*{untouched[-1]}"
    assert re.fullmatch(pattern, row["source_text"], re.DOTALL)


def build_pool(*texts):
    return PhrasePool(Phrase(s.text, *s.aspects[0][:4], "") for s in map(parse_marked_text, texts))


def generate_texts(*arguments, **options):
    return {row["text"] for row in generate_variants(*arguments, **options)}


def generate_variants(sentence, ops, pool=None, count=20, protect=True, counts=None):
    """Return the variants' rows as dicts, and add the skipped rows to `counts`, by operation and reason."""
    sentence = parse_marked_text(sentence) if isinstance(sentence, str) else sentence
    targets = tuple(index for index, aspect in enumerate(sentence.aspects) if aspect.polarity)
    opinions = analyze_sentences([sentence], None, True)[0].opinions
    generator = VariantGenerator(AugmentationJob(registry=resolve_operations(ops), variant_count=count, seed=0))
    generator.add_original(OperationContext(sentence, targets, protect, pool or PhrasePool([]), opinions), "s", "train")
    generator.add_variants()
    for op, skipped_counts in generator.skipped_counts.items() if counts is not None else ():
        counts.update({(op, reason): row_count for reason, row_count in skipped_counts.items()})
    return [dict(zip(SHARD_SCHEMA.names, row, strict=True)) for row in generator.rows[len(targets) :]]
