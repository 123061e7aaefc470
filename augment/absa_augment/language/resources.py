"""spaCy's model and NLTK's word lists, installed into the cache on first use."""

import asyncio
import importlib.util
import io
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from filelock import FileLock
lazy import nltk
lazy import spacy
lazy from rattler import Client, Gateway, package_streaming
lazy from spacy.language import Language

from absa_corpora.errors import ExecutionError
from absa_corpora.storage.cache import get_cache_directory, set_cache_permissions
from absa_corpora.utils.hashing import hash_file
from absa_corpora.utils.logging import logger

SPACY_MODEL, _SPACY_VERSION = "en_core_web_lg", "3.8.0"
_NLTK_PACKAGES = ("corpora/wordnet", "corpora/opinion_lexicon", "sentiment/vader_lexicon")
_REMEDY = (
    f"Install the word resources with `python -m spacy download {SPACY_MODEL}` and `python -m nltk.downloader "
    f"{' '.join(Path(name).name for name in _NLTK_PACKAGES)}`, or set ABSA_CACHE to a copy of another machine's cache."
)

type ResourceInstaller = Callable[[Path], None]


@cache
def load_spacy() -> Language:
    if importlib.util.find_spec(SPACY_MODEL):
        return spacy.load(SPACY_MODEL, exclude=["ner"])
    name = f"{SPACY_MODEL}-{_SPACY_VERSION}"
    directory = install_resource(name, [_install_spacy_from_conda, _install_spacy_from_upstream])
    return spacy.load(next(directory.glob(f"**/{SPACY_MODEL}/{name}")), exclude=["ner"])


@cache
def install_nltk_data(packages: tuple[str, ...] = _NLTK_PACKAGES) -> None:
    """Put `packages` on NLTK's data path, unless they are there."""
    if not all(map(_has_nltk_package, packages)):
        installers = [partial(_install_nltk_from_upstream, packages), partial(_install_nltk_from_conda, packages)]
        nltk.data.path.insert(0, str(install_resource(f"nltk-{Path(packages[0]).name}", installers)))


def install_resource(name: str, installers: Sequence[ResourceInstaller]) -> Path:
    """Return the cache's directory `name`. If it is missing, the first installer that succeeds fills it atomically.

    Raises:
        ExecutionError: Every installer failed.
    """
    target = get_cache_directory() / name
    if target.exists():
        set_cache_permissions(target)
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{target}.lock"):
        failures = []
        logger.info("Preparing %s in %s. This is done once.", name, target.parent)
        for install in installers:
            if target.exists():
                break
            staging_directory = target.with_name(f"{name}.partial")
            shutil.rmtree(staging_directory, ignore_errors=True)
            staging_directory.mkdir(mode=0o700)
            try:
                install(staging_directory)
                set_cache_permissions(staging_directory)
                staging_directory.rename(target)
            except ExecutionError:
                raise
            except Exception as error:  # each client library has its own exception types
                failures.append(type(error).__name__)
            finally:
                shutil.rmtree(staging_directory, ignore_errors=True)
    if not target.exists():
        raise ExecutionError(f"No source could supply {name} ({', '.join(failures)}). {_REMEDY}")
    return target


def _has_nltk_package(name: str) -> bool:
    for suffix in ("", ".zip"):
        with suppress(LookupError, OSError):  # absent, or refused as writable by others
            return bool(nltk.data.find(name + suffix))
    return False


def _download_conda_archive(spec: str, directory: Path) -> Path:
    async def download_latest() -> Path:
        # These packages hold only data, so the Linux build serves every system.
        gateway = Gateway(cache_dir=directory / "index")
        results = await gateway.query(["conda-forge"], ["noarch", "linux-64"], [spec], False)
        record = max(record for records in results for record in records)
        archive = directory / record.file_name
        await package_streaming.download_to_path(Client(), record.url, archive)
        if bytes.fromhex(hash_file(archive)) != record.sha256:
            raise OSError(f"{record.file_name} does not match its checksum")
        return archive

    with ThreadPoolExecutor(1) as executor:  # a notebook's thread already runs an event loop
        return executor.submit(asyncio.run, download_latest()).result()


def _install_spacy_from_conda(directory: Path) -> None:
    with tempfile.TemporaryDirectory(dir=directory) as download_directory:
        archive = _download_conda_archive(f"spacy-model-{SPACY_MODEL} =={_SPACY_VERSION}", Path(download_directory))
        package_streaming.extract(archive, directory)


def _install_spacy_from_upstream(directory: Path) -> None:
    arguments = [f"{SPACY_MODEL}-{_SPACY_VERSION}", "--direct", "--no-deps", f"--target={directory}"]
    subprocess.run([sys.executable, "-m", "spacy", "download", *arguments], check=True, capture_output=True)


def _install_nltk_from_upstream(packages: Sequence[str], directory: Path) -> None:
    for name in packages:
        nltk.download(Path(name).name, str(directory), quiet=True, raise_on_error=True, print_error_to=io.StringIO())


def _install_nltk_from_conda(packages: Sequence[str], directory: Path) -> None:
    """Extract only `packages` from an archive of all NLTK's data."""
    with (
        tempfile.TemporaryDirectory(dir=directory) as download_directory,
        tarfile.open(_download_conda_archive("nltk_data ==2022.05.27", Path(download_directory)), "r|bz2") as archive,
    ):
        for member in archive:
            relative_path = member.name.removeprefix("lib/nltk_data/")
            if relative_path.startswith(tuple(name + suffix for name in packages for suffix in ("/", ".zip"))):
                archive.extract(member.replace(name=relative_path), directory, filter="data")
