"""Seconds per variant of one perturbation, on one core, after loading. Arguments: ours or nlpaug, operation, corpus.

Ours is all of `mix`, from reading the file to the last shard. nlpaug's works on strings in memory.
"""

import sys
import tempfile
import time
from typing import Any

from absa_augment import mix
from absa_augment.language.resources import install_nltk_data, load_spacy
from absa_corpora import read_corpus
from baselines.step_timing import report_seconds

VARIANTS = 4


def time_ours(op: str, corpus: str) -> float:
    with tempfile.TemporaryDirectory() as warm_up_directory, tempfile.TemporaryDirectory() as directory:
        mix("sample", warm_up_directory, ops=[op])
        start_time = time.perf_counter()
        mix(corpus, directory, ops=[op], variants=VARIANTS, dev_fraction=0)
        seconds = time.perf_counter() - start_time
    return seconds / (VARIANTS * len(read_corpus(corpus).sentences))


def time_nlpaug(op: str, corpus: str) -> float:
    texts = [sentence.text for sentence in read_corpus(corpus).sentences]
    texts = texts[:: 8 if op == "synonym" else 1]
    augmenter = _create_augmenter(op)
    augmenter.augment("Warm up with a short sentence.")
    start_time = time.perf_counter()
    for _ in range(VARIANTS):
        augmenter.augment(texts)
    return (time.perf_counter() - start_time) / (VARIANTS * len(texts))


def _create_augmenter(op: str) -> Any:
    import nlpaug.augmenter.word as words  # here, so that it does not count towards our memory

    if op == "synonym":
        _install_tagger()
        return words.SynonymAug(aug_p=0.1)
    if op == "insert":
        return words.WordEmbsAug("word2vec", model=_build_vocabulary_model(), action=op, aug_p=0.1)
    return words.RandomWordAug(op, aug_p=0.1)


def _install_tagger() -> None:
    """nlpaug fetches a tagger that current NLTK no longer reads, so train the same kind on NLTK's treebank sample."""
    import nltk

    install_nltk_data()
    install_nltk_data(("corpora/treebank",))
    tagger = nltk.tag.PerceptronTagger(load=False)
    tagger.train(nltk.corpus.treebank.tagged_sents(), nr_iter=1)
    nltk.pos_tag = tagger.tag


def _build_vocabulary_model() -> Any:
    """nlpaug's `insert` draws any word of its model's vocabulary, and reads no vector. These are spaCy's words."""
    from nlpaug.model.word_embs import WordEmbeddings

    vocab, model = load_spacy().vocab, WordEmbeddings()
    model.words = list({row: vocab.strings[key] for key, row in vocab.vectors.key2row.items()}.values())
    return model


if __name__ == "__main__":
    report_seconds({"ours": time_ours, "nlpaug": time_nlpaug}[sys.argv[1]](*sys.argv[2:]))
