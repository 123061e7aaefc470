"""The benchmark scripts, run as commands at a small size."""

import json
import os
import subprocess
import sys
from collections import Counter

import pytest

from absa_augment import build_aspectset, mix
from absa_corpora import InputError, read
from support.corpora import build_row
from support.markers import needs_data
from support.paths import REPOSITORY


def run_benchmark(name, *arguments, **environment):
    command = [sys.executable, REPOSITORY / "benchmarks" / f"{name}.py", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    assert result.returncode == 0, result.stderr[-3000:]
    return result.stdout


def test_a_dry_run_lists_every_run_and_a_name_means_one_job():
    runs = [line.split(": ", 2) for line in run_benchmark("reproduce", "all", "--dry-run").splitlines()]
    run_counts = Counter(experiment for experiment, _, _ in runs)
    assert [run_counts[name] for name in ("crr-table2", "clean-table2", "minilm")] == [2 * 5 * (3 + 3 + 9), 10, 30]
    descriptions = {}
    for experiment, job, description in runs:
        descriptions.setdefault(job, {}).setdefault(experiment, []).append(description)
    assert all(len(set(map(tuple, by_experiment.values()))) == 1 for by_experiment in descriptions.values())


def test_the_driver_mixes_trains_scores_and_plots(tmp_path):
    output = run_benchmark("reproduce", "sample", "--work", tmp_path, "--results", tmp_path / "results")
    saved = json.loads((tmp_path / "results/sample/alpha1.json").read_text())
    assert len(saved["scores"]["probe-sample"]["ars"]) == 2
    assert "sample/alpha3" in output and (tmp_path / "sample.svg").exists()


def test_the_results_page_is_what_the_saved_scores_give(tmp_path):
    run_benchmark("reproduce", "docs", "--page", tmp_path / "results.md")
    assert (tmp_path / "results.md").read_text("utf-8") == (REPOSITORY / "docs/results.md").read_text("utf-8")


def test_the_gpu_benchmark_writes_its_tables_for_a_tiny_encoder_on_the_cpu(tmp_path):
    mix(read("sample").head(50), tmp_path / "shards", ops="adddiffmix,distract,reverse+distract", variants=1)
    options = ["--device", "cpu", "--encoders", "tiny", "--output", tmp_path / "gpu.md"]
    run_benchmark("gpu", tmp_path / "shards", *options, TORCHDYNAMO_DISABLE="1")
    rows = [line for line in (tmp_path / "gpu.md").read_text().splitlines() if line.startswith("| tiny")]
    assert len(rows) == 3 + 2 + 1 and all(float(row.split("|")[-2]) > 0 for row in rows)


@needs_data
def test_phrases_and_reversals_against_towe():
    figures_by_domain = json.loads(run_benchmark("towe", "--json"))
    assert len(figures_by_domain) == 2
    for figures in figures_by_domain.values():
        assert figures["phrase precision"] >= 95 and figures["phrase coverage"] >= 75 and figures["median words"] <= 8
        assert figures["revtgt coverage"] >= 60 and figures["opinion precision"] >= 90
        assert max(value for name, value in figures.items() if name.endswith("opinion lost")) < 2


@pytest.mark.filterwarnings("ignore:.*arg_constraints")
def test_benepar_loads_a_directory_in_the_release_layout(tmp_path):
    import benepar
    import torch
    from transformers import AutoTokenizer, T5Config, T5Model

    from absa_augment.analysis.parsers.benepar import patch_t5_tokenizer

    torch.manual_seed(0)
    config = T5Config(d_model=32, d_kv=8, d_ff=32, num_layers=1, num_heads=2, decoder_start_token_id=0)
    T5Model(config).save_pretrained(tmp_path / "t5")
    AutoTokenizer.from_pretrained("google-t5/t5-small").save_pretrained(tmp_path / "t5")
    clause = "(S (NP (DT {}) (NN {})) (VP (VBD was) (ADJP (JJ {}))))".format
    tree = f"(S {clause('The', 'food', 'great')} (CC but) {clause('the', 'service', 'terrible')} (. .))\n"
    (tmp_path / "trees.txt").write_text(8 * tree)
    options = ["--trees", tmp_path / "trees.txt", "--encoder", tmp_path / "t5", "--width", 64, "--epochs", 80]
    run_benchmark("train_benepar", model := str(tmp_path / "model"), *options, "--lr", 5e-3)
    with patch_t5_tokenizer():
        retokenizer = benepar.Parser(model)._parser.retokenizer
    # T5's decoder starts from its padding token, and only that position gives the start vector.
    assert (retokenizer.start_token_idx, retokenizer.stop_token_idx) == (0, -1)

    text = "The food was great but the service was terrible."
    rows = [build_row(text, "food"), build_row(text, "service", "negative"), build_row("tea and " * 400, "tea")]
    phrases = build_aspectset(rows, parser="benepar", parser_model=model)
    assert list(phrases.phrase) == ["The food was great", "the service was terrible"]
    with pytest.raises(InputError, match=r"no benepar_model\.bin"):
        build_aspectset("sample", parser="benepar", parser_model=str(tmp_path / "t5"))
