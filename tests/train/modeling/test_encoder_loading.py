"""An encoder or a run gives the right vectors, or is refused by name."""

import json
import re
import shutil
from pathlib import Path

import pytest
import sentencepiece
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoConfig, AutoModel, AutoTokenizer

from absa_corpora import InputError, read
from absa_train import Predictor, train
from support.paths import FORMAT1, MINILM
from support.runs import assert_same_weights

QUICK_OPTIONS = {"recipe": "baseline", "epochs": 1, "fraction": 0.2}
SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 64}
CONFIGS = {
    "convbert": SIZES | {"embedding_size": 32},
    "fnet": {"hidden_size": 32, "num_hidden_layers": 2, "intermediate_size": 64},
    "funnel": {"d_model": 32, "n_head": 4, "d_head": 8, "d_inner": 64, "architectures": ["FunnelModel"]},
    "deberta": SIZES,
    "xmod": SIZES | {"default_language": "en_XX"},
    "squeezebert": SIZES | {"embedding_size": 32},
    "albert": SIZES,
}


def save_encoder(directory, family, **options):
    torch.manual_seed(0)
    config = AutoConfig.for_model(family, **CONFIGS[family] | {"vocab_size": 6000, "pad_token_id": 1} | options)
    AutoModel.from_config(config).save_pretrained(directory)
    return directory


@pytest.mark.parametrize("family", CONFIGS)
def test_an_encoder_trains_in_bf16_and_its_output_does_not_depend_on_the_batch(tmp_path, shards, tiny_encoder, family):
    AutoTokenizer.from_pretrained(tiny_encoder).save_pretrained(model := save_encoder(tmp_path / "model", family))
    run = train(shards, tmp_path / "run", model=model, precision="bf16", **QUICK_OPTIONS)
    predictor, frame = Predictor(run, precision="fp32"), read("sample").head(12)
    alone = [predictor.predict(frame[index : index + 1]).p_positive.item() for index in range(len(frame))]
    assert alone == pytest.approx(predictor.predict(frame).p_positive.tolist(), abs=1e-6)
    assert Predictor(run, precision="bf16").predict(frame).p_positive.tolist() == pytest.approx(alone, abs=0.02)


def test_an_encoder_that_cannot_run_is_refused_by_name(tmp_path, shards, tiny_encoder):
    model = save_encoder(tmp_path / "model", "xmod", default_language=None)
    AutoTokenizer.from_pretrained(tiny_encoder).save_pretrained(model)
    with pytest.raises(InputError, match=r"\(xmod\) is not supported"):
        train(shards, tmp_path / "run", model=model)


def test_a_sentencepiece_file_is_enough_for_a_tokenizer(tmp_path, shards):
    model = save_encoder(tmp_path / "model", "albert")
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(read("sample").text.str.lower()),
        model_prefix=model / "spiece",
        vocab_size=300,
        control_symbols=["[CLS]", "[SEP]", "[MASK]"],
        pad_id=3,
        minloglevel=2,
    )
    predictor = Predictor(train(shards, tmp_path / "run", model=model, **QUICK_OPTIONS))
    assert "▁the" in predictor.model.tokenizer.tokenize("the soup")


def remove_tokenizer(directory):
    for path in directory.glob("tokenizer*"):
        path.unlink()


def rename_weights(directory):
    weights = load_file(directory / "model.safetensors")
    save_file({f"backbone.{name}": weight for name, weight in weights.items()}, directory / "model.safetensors")


def change_width(directory):
    config = json.loads((directory / "config.json").read_text())
    (directory / "config.json").write_text(json.dumps(config | {"intermediate_size": 8}))


@pytest.mark.parametrize(
    ("corrupt_model", "message"),
    [(remove_tokenizer, "no tokenizer files"), (rename_weights, "would be random"), (change_width, "would be random")],
)
def test_an_incomplete_model_is_refused(tmp_path, shards, encoder, corrupt_model, message):
    corrupt_model(model := shutil.copytree(Path(encoder), tmp_path / "model"))
    with pytest.raises(InputError, match=message):
        train(shards, tmp_path / "run", model=model)


@pytest.mark.parametrize("name", ["tokenizer.json", "tokenizer_config.json"])
def test_a_run_without_checksums_is_refused_without_its_tokenizer(tmp_path, name):
    (shutil.copytree((FORMAT1 / "run"), tmp_path / "run") / name).unlink()
    with pytest.raises(InputError, match=f"{name} is missing"):
        Predictor(tmp_path / "run")


def test_a_changed_file_of_a_run_is_refused_and_training_again_repairs_it(tmp_path, shards, tiny_encoder):
    (run,) = train(shards, tmp_path / "run", model=tiny_encoder, device="cpu", **QUICK_OPTIONS)
    for name in ("config.json", "head.safetensors", "model.safetensors", "tokenizer.json", "tokenizer_config.json"):
        copy = shutil.copytree(run.path, tmp_path / name)
        (copy / name).write_bytes((copy / name).read_bytes()[:-1] + b" ")
        with pytest.raises(InputError, match=f"{name} is missing or has changed"):
            Predictor(copy)
        assert_same_weights(train(shards, copy, model=tiny_encoder, device="cpu", **QUICK_OPTIONS)[0].path, run.path)


def test_a_run_records_the_hub_revision_of_its_encoder(tmp_path, shards, run):
    (from_hub,) = train(shards, tmp_path / "hub", model=MINILM, **QUICK_OPTIONS)
    (continued,) = train(shards, tmp_path / "continued", init=from_hub.path, **QUICK_OPTIONS)
    assert re.fullmatch("[0-9a-f]{40}", from_hub.metadata["model_revision"])
    assert continued.metadata["model_revision"] == from_hub.metadata["model_revision"]
    assert Predictor(run).run.metadata["model_revision"] is None
