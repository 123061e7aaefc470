import pytest
from hypothesis import HealthCheck, settings

import absa_train  # sets OMP_WAIT_POLICY, so it must precede the first import of torch

# isort: split
from transformers import AutoModel, AutoTokenizer

import absa_augment
from absa_augment.operations.phrase_pool import PhrasePool
from absa_augment.pipeline.aspectset import AspectSet
from support.paths import MINILM
from support.small_models import write_tiny_encoder

pytest_plugins = ["support.browser"]
settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=150, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def aspectset(tmp_path_factory):
    absa_augment.build_aspectset("sample", path := tmp_path_factory.mktemp("aspectset") / "aspectset.parquet")
    return path


@pytest.fixture(scope="session")
def pool(aspectset):
    return PhrasePool(AspectSet(aspectset))


@pytest.fixture(scope="session")
def shards(tmp_path_factory, aspectset):
    absa_augment.mix("sample", directory := tmp_path_factory.mktemp("shards"), aspectset=aspectset)
    return directory


@pytest.fixture(scope="session")
def probe(tmp_path_factory, aspectset):
    absa_augment.probe("sample", directory := tmp_path_factory.mktemp("probe"), aspectset=aspectset)
    return directory


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """MiniLM's first two layers."""
    directory = tmp_path_factory.mktemp("encoder")
    AutoModel.from_pretrained(MINILM, num_hidden_layers=2).save_pretrained(directory)
    AutoTokenizer.from_pretrained(MINILM).save_pretrained(directory)
    return str(directory)


@pytest.fixture(scope="session")
def run(tmp_path_factory, shards, encoder):
    directory = tmp_path_factory.mktemp("run")
    absa_train.train(shards, directory, model=encoder, epochs=8, lr=3e-4, select="last")
    return directory


@pytest.fixture(scope="session")
def baseline(tmp_path_factory, shards, encoder):
    directory = tmp_path_factory.mktemp("baseline")
    absa_train.train(shards, directory, model=encoder, recipe="baseline", epochs=2, lr=3e-4, seed=[0, 1])
    return directory


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """Random weights, for tests that need many runs and no accuracy."""
    write_tiny_encoder(directory := tmp_path_factory.mktemp("tiny"))
    return str(directory)
