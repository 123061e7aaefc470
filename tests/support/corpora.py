import json

import pandas as pd

from absa_corpora import Aspect, Input, Sentence, read_corpus
from absa_corpora.loading.named_corpora import fetch_file


def build_row(text, aspect, polarity="positive"):
    start = text.index(aspect)
    return {"text": text, "aspect": aspect, "start": start, "end": start + len(aspect), "polarity": polarity}


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(each) + "\n" for each in rows), encoding="utf-8")
    return path


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def join_sample_reviews(sentence_count):
    """The sample's training rows, with every `sentence_count` consecutive sentences joined into one review."""
    sentences, rows = read_corpus("sample", "train").sentences, []
    for first in range(0, len(sentences), sentence_count):
        review, offset = sentences[first : first + sentence_count], 0
        text = " ".join(sentence.text for sentence in review)
        for sentence in review:
            rows += [(text, each.term, each.start + offset, each.polarity) for each in sentence.aspects]
            offset += len(sentence.text) + 1
    return pd.DataFrame(rows, columns=["text", "aspect", "start", "polarity"])


def parse_marked_text(text):
    """A sentence from text such as "Tasty [burgers|+], soggy [fries|-]."."""
    plain, aspects = "", []
    for piece in text.split("["):
        term, bar, rest = piece.partition("|")
        if bar:
            polarity = {"+": "positive", "-": "negative", "0": "neutral", "?": None}[rest[0]]
            aspects.append(Aspect(term, len(plain), len(plain) + len(term), polarity, f"id{len(aspects)}"))
        plain += term + rest[2:]
    return Sentence(plain, tuple(aspects))


def read_spans(corpus, part="train", **options):
    return [(text, *aspect[:4]) for text, aspect in read_corpus(Input(corpus, **options), part).iter_instances()]


SAMPLE_ROWS = read_jsonl(fetch_file("sample/train.jsonl"))
