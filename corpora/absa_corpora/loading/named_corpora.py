"""The corpora that are known by name, and the locations of their files."""

import csv
import os
from functools import cache
from pathlib import Path
from typing import NamedTuple

from absa_corpora.errors import InputError
from absa_corpora.readers import arts, clipeval
from absa_corpora.readers.formats import Reader
from absa_corpora.storage.cache import download_corpus_file, get_corpus_cache_directory
from absa_corpora.utils.hashing import matches_checksum

_PACKAGE_DIRECTORY = Path(__file__).parents[1]


class NamedCorpus(NamedTuple):
    """`files` has the relative path of each split. `reader` is for a format that cannot be detected."""

    files: dict[str, str]
    reader: Reader | None = None


def _describe_semeval(domain: str, arts_domain: str) -> NamedCorpus:
    """The dev split is Xu et al.'s, as in CRR. The test file is SCAPT's copy, which marks implicit sentiment."""
    return NamedCorpus(
        {
            "train": f"semeval2014/{domain}_Train_v2.xml",
            "dev": f"arts/src_data/{arts_domain}/dev.json",
            "test": f"scapt/{domain}_Test_Gold_Implicit_Labeled.xml",
        }
    )


NAMED_CORPORA = {
    "sample": NamedCorpus({"train": "sample/train.jsonl", "test": "sample/test.jsonl"}),
    "semeval14-laptop": _describe_semeval("Laptops", "laptop"),
    "semeval14-restaurant": _describe_semeval("Restaurants", "rest"),
    "arts-laptop": NamedCorpus({"test": "arts/arts_testset/laptop_test_enriched.json"}),
    "arts-restaurant": NamedCorpus({"test": "arts/arts_testset/rest_test_enriched.json"}),
    "mams": NamedCorpus({"train": "mams/train.xml", "dev": "mams/val.xml", "test": "mams/test.xml"}),
    "arts-mams": NamedCorpus({"test": "arts/output/mams_results.csv"}, arts.read_results),
    "clipeval": NamedCorpus(
        {"train": "clipeval/entity_train1.txt", "test": "clipeval/entity_test1.txt"}, clipeval.read_rows
    ),
}


def find_published_reader(sha256: str) -> Reader | None:
    """Return the reader of the published file with this hash, if its format cannot be detected."""
    published_files = _read_published_files()
    for files, reader in NAMED_CORPORA.values():
        if reader and any(published_files[file]["sha256"] == sha256 for file in files.values()):
            return reader
    return None


def get_local_path(relative_path: str) -> Path:
    """Return the path that a named corpus's file has, or will have once it is downloaded."""
    if relative_path not in _read_published_files():
        return _PACKAGE_DIRECTORY / relative_path
    return Path(os.environ.get("ABSA_DATA") or get_corpus_cache_directory(), relative_path)


def fetch_file(relative_path: str) -> Path:
    """Return a named corpus's verified file: in the package, under `ABSA_DATA`, or downloaded from its commit."""
    path = get_local_path(relative_path)
    if not (entry := _read_published_files().get(relative_path)):
        return path
    if not os.environ.get("ABSA_DATA"):
        url = f"https://raw.githubusercontent.com/{entry['github_repo']}/{entry['commit']}/{entry['path']}"
        return download_corpus_file(url, entry["sha256"], relative_path)
    if not path.is_file():
        raise InputError(f"{path}: no such file under ABSA_DATA. Put it there, or unset ABSA_DATA to download it.")
    if not matches_checksum(path, entry["sha256"]):
        raise InputError(f"{path}: not the published file (its SHA-256 differs). Restore it, or pass its path.")
    return path


@cache
def _read_published_files() -> dict[str, dict[str, str]]:
    with (_PACKAGE_DIRECTORY / "sources.tsv").open(encoding="utf-8") as file:
        return {row["file"]: row for row in csv.DictReader(file, delimiter="\t")}
