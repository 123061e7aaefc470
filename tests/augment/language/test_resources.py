"""The cache of word resources, on first use."""

import asyncio
import os
import stat

import nltk
import pytest
import rattler

from absa_augment.language import resources
from absa_corpora import ExecutionError


def test_resources_try_each_source_and_then_say_how_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("ABSA_CACHE", str(tmp_path))

    def fail_install(directory):
        (directory / "half").touch()
        raise OSError

    with pytest.raises(ExecutionError, match=r"spacy download en_core_web_lg.*nltk\.downloader wordnet"):
        resources.install_resource("words", [fail_install, fail_install])
    directory = resources.install_resource("words", [fail_install, lambda directory: (directory / "whole").touch()])
    assert [file.name for file in directory.iterdir()] == ["whole"] and directory.stat().st_mode & 0o077 == 0
    assert resources.install_resource("words", [fail_install]) == directory


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ABSA_CACHE", str(tmp_path / "cache"))
    umask = os.umask(0o002)
    yield tmp_path / "cache"
    os.umask(umask)


def install_word_list(directory):
    (directory / "corpora/words").mkdir(parents=True)
    (directory / "corpora/words/en").write_text("tea")


@pytest.mark.parametrize("is_left_by_an_earlier_version", [False, True])
def test_nltk_accepts_and_other_accounts_can_read_a_resource_under_umask_002(
    cache, monkeypatch, is_left_by_an_earlier_version
):
    if is_left_by_an_earlier_version:
        install_word_list(cache / "words")
        (cache / "words").chmod(0o700)
    directory = resources.install_resource("words", [install_word_list])
    assert {stat.S_IMODE(path.stat().st_mode) for path in (directory, *directory.rglob("*"))} == {0o755, 0o644}
    monkeypatch.setattr(nltk.data, "path", [str(directory)])
    assert nltk.data.load("corpora/words/en", "text", cache=False) == "tea"


def test_the_conda_download_starts_inside_a_running_event_loop(tmp_path, monkeypatch):
    async def query(*_):
        raise ConnectionError("the query was reached")

    async def run_notebook_cell():
        resources._download_conda_archive("nltk_data", tmp_path)

    monkeypatch.setattr(rattler.Gateway, "query", query)
    with pytest.raises(ConnectionError, match="was reached"):
        asyncio.run(run_notebook_cell())
