"""Measure phrases, reversals and perturbations against TOWE's opinion words (Fan et al. 2019).

    ABSA_DATA=... python benchmarks/towe.py [--parser benepar --parser-model DIRECTORY]

The opinion words only measure: the product is given texts, aspects and polarities.
"""

import argparse
import json
import os
import re
import statistics
import tempfile
from pathlib import Path

import pandas as pd

from absa_augment import mix
from absa_augment.analysis.analyzer import analyze_sentences
from absa_augment.analysis.parsers.registry import ParserSpec
from absa_augment.pipeline.corpus_store import open_corpus_store
from absa_augment.schema.phrases import Phrase
from absa_corpora.loading.corpus_loader import resolve_corpus
from absa_corpora.reporting.terminal import print_table
from absa_corpora.schema.records import OPPOSITE_POLARITY

DOMAINS = {"laptop": "laptop", "restaurant": "rest"}
Gold = dict[tuple[str, str], set[str]]


def read_gold(domain: str) -> Gold:
    """Opinion words by text and term. Spaces are left out of the key, as TOWE spaces some texts differently."""
    gold: Gold = {}
    for part in ("train", "dev"):
        path = Path(os.environ["ABSA_DATA"], "arts/src_data", DOMAINS[domain], f"{part}_sent_towe.json")
        for entry in json.loads(path.read_bytes()).values():
            for term in entry["term_list"].values():
                words = {word.lower() for word in term["opinion_words"]}
                gold.setdefault(build_key(entry["sentence"], term["term"]), set()).update(words)
    return {name: words for name, words in gold.items() if words}


def build_key(text: str, term: str) -> tuple[str, str]:
    return "".join(text.split()), "".join(term.split())


def contains_word(text: str, opinion: str) -> bool:
    return re.sub(r"\W", "", opinion) in re.sub(r"\W", "", text.lower())


def measure_parse(domain: str, parser: ParserSpec) -> dict[str, float]:
    with open_corpus_store(resolve_corpus(f"semeval14-{domain}"), "train") as store:
        gold, sentences = read_gold(domain), [record.sentence for record in store.iter_records()]
    phrase_hits, lengths, opinion_hits, aspect_count = [], [], [], 0
    for sentence, (phrase_results, opinions) in zip(sentences, analyze_sentences(sentences, parser, True), strict=True):
        assert opinions
        phrases = iter(phrase_results)
        for index, aspect in enumerate(sentence.aspects):
            phrase = next(phrases) if aspect.polarity else None
            lengths += [len(phrase.phrase.split())] if isinstance(phrase, Phrase) else []
            if aspect.polarity not in OPPOSITE_POLARITY or not (
                words := gold.get(build_key(sentence.text, aspect.term))
            ):
                continue
            aspect_count += 1
            if isinstance(phrase, Phrase):
                phrase_hits.append(any(contains_word(phrase.phrase, word) for word in words))
            if detected := [opinions.opinions[each] for each in opinions.get_opinion_indices(index)]:
                texts = [sentence.text[opinion.start : opinion.end].lower() for opinion in detected]
                opinion_hits.append(any(contains_word(word, text) for word in words for text in texts))
    return {
        "phrase precision": 100 * statistics.mean(phrase_hits),
        "phrase coverage": 100 * sum(phrase_hits) / aspect_count,
        "median words": statistics.median(lengths),
        "opinion precision": 100 * statistics.mean(opinion_hits),
        "opinion coverage": 100 * sum(opinion_hits) / aspect_count,
    }


def measure_variants(domain: str) -> dict[str, float]:
    gold, perturbations = read_gold(domain), ["swap", "delete", "insert", "synonym"]
    with tempfile.TemporaryDirectory() as directory:
        mix(f"semeval14-{domain}:train", directory, ops=[*perturbations, "revtgt", "revnon"], dev_fraction=0)
        rows = pd.read_parquet(directory)
    rows = rows[rows.source_polarity != "neutral"]
    examples = rows.groupby("op").example_id.nunique()
    figures = {f"{op} coverage": 100 * examples[op] / examples["original"] for op in ("revtgt", "revnon")}
    for op in perturbations:
        lost = [
            not any(contains_word(row.text, word) for word in words)
            for row in rows[rows.op == op].itertuples()
            if (
                words := [
                    w for w in gold.get(build_key(row.source_text, row.aspect), ()) if contains_word(row.source_text, w)
                ]
            )
        ]
        figures[f"{op}: opinion lost"] = 100 * statistics.mean(lost)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parser", default="spacy")
    parser.add_argument("--parser-model", default="")
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    arguments = parser.parse_args()
    columns = [
        measure_parse(domain, ParserSpec(arguments.parser, arguments.parser_model))
        | (measure_variants(domain) if arguments.parser == "spacy" else {})
        for domain in DOMAINS
    ]
    if arguments.json:
        print(json.dumps(dict(zip(DOMAINS, columns, strict=True))))
    else:
        print_table("", ["", *DOMAINS], [[name, *(f"{each[name]:.1f}" for each in columns)] for name in columns[0]])


if __name__ == "__main__":
    main()
