"""Plain unittest, with no downloads, so that `make cuda` runs it on a bare GPU host."""

import itertools
import logging
import tempfile
import unittest
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from absa_train import evaluate, train
from absa_train.config.settings import BUILT_IN_RECIPES
from absa_train.recipes import LossTerm
from absa_train.runtime.device import select_runtime
from absa_train.training import epoch_loop
from absa_train.training.trainer import Trainer
from support.paths import FORMAT1
from support.runs import build_trainer
from support.small_models import (
    FAMILIES,
    assert_packed_logits_match_padded_logits,
    build_small_model,
    write_tiny_encoder,
)

SHARDS = FORMAT1 / "shards"


class DeviceTestMixin:
    """What the GPU must do. The CPU runs it too, so that these tests stay valid between runs on a GPU."""

    @classmethod
    def setUpClass(cls):
        cls.model = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        write_tiny_encoder(cls.model, layer_count=2)

    def setUp(self):
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def train_run(self, name="run", **options):
        settings = {"recipe": "crr", "epochs": 12, "lr": 2e-3, "device": self.device, "select": "last"}
        return train(SHARDS, self.directory / name, model=self.model, **settings | options)[0]

    def assert_fits_training_data(self, run):
        for device in {self.device, "cpu"}:
            self.assertGreater(evaluate(run, f"{SHARDS}:train", device=device).accuracy.item(), 90)

    def test_bf16_fits_the_training_data(self):
        self.assert_fits_training_data(self.train_run(precision="bf16"))

    def test_a_resumed_run_has_the_losses_of_an_uninterrupted_run(self):
        options = {"epochs": 3, "precision": "fp32"}
        expected = self.train_run("uninterrupted", **options)
        train_batch, call_counter = Trainer.train_batch, itertools.count()

        def fail_once(*arguments):
            if next(call_counter) == 16:
                raise MemoryError
            return train_batch(*arguments)

        with patch.object(Trainer, "train_batch", fail_once):
            with patch.object(epoch_loop, "CHECKPOINT_INTERVAL_SECONDS", 0), self.assertRaises(MemoryError):
                self.train_run(**options)
            resumed = self.train_run(**options)
        self.assertEqual(next(call_counter), 3 * 11 + 1)
        losses = [[record["loss"] for record in run.read_metrics()] for run in (resumed, expected)]
        torch.testing.assert_close(*losses, rtol=2e-3, atol=1e-4)


class CpuTests(DeviceTestMixin, unittest.TestCase):
    device = "cpu"


def build_cuda_trainer(model, extra_loss=None, precision="fp32", **options):
    trainer = build_trainer(SHARDS, model, precision, "cuda", **{"dropout": 0, "lr": 1e-3} | options)
    if extra_loss:
        trainer.recipe = replace(trainer.recipe, terms=(*trainer.recipe.terms, LossTerm("extra", 1.0, extra_loss)))
    return trainer


def train_steps(trainer, batches=None):
    """Return each step's loss terms, and the change of the weights."""
    views, losses = trainer.sampler.sample_views(0), []
    batches = batches or trainer.sampler.sample_batches(0, trainer.settings.batch_size)
    initial_weights = torch.nn.utils.parameters_to_vector(trainer.model.parameters())
    with trainer.open_step() as step:
        for index, batch in enumerate(batches):
            step.optimizer.set_progress((index + 0.5) / len(batches))
            losses.append(trainer.train_batch(step, views, batch))
    return torch.stack(losses), torch.nn.utils.parameters_to_vector(trainer.model.parameters()) - initial_weights


def assert_same_training(actual, expected, tolerance=2e-3):
    torch.testing.assert_close(actual[0], expected[0], rtol=tolerance, atol=tolerance / 10)
    relative_error = torch.dist(actual[1], expected[1]) / expected[1].norm()
    assert relative_error < 5 * tolerance, relative_error


def train_on_rank(rank, directory, model):
    torch.distributed.init_process_group("gloo", f"file://{directory}/store", rank=rank, world_size=2)
    trainer = build_cuda_trainer(model)
    torch.save((train_steps(trainer), trainer.graphs.graph_count), directory / f"rank{rank}.pt")
    torch.distributed.destroy_process_group()


@unittest.skipUnless(torch.cuda.is_available(), "needs CUDA")
class CudaTests(DeviceTestMixin, unittest.TestCase):
    device = "cuda"

    def test_the_gpu_is_the_default(self):
        self.assertEqual(select_runtime().device.type, "cuda")

    def test_packed_logits_match_padded_logits(self):
        for family in FAMILIES:
            with self.subTest(family):
                model = build_small_model(family, "span")
                assert_packed_logits_match_padded_logits(model, model.layout, torch.device("cuda"))

    def assert_graphs_match_eager(self, model, tolerance=2e-3, token_budget=2**15, **options):
        trainer = build_cuda_trainer(model, **options)
        trainer.model.token_budget = token_budget
        actual = train_steps(trainer)
        assert_same_training(actual, train_steps(build_cuda_trainer(model, cuda_graphs=False, **options)), tolerance)
        self.assertGreater(trainer.graphs.graph_count, 0)

    def test_graphs_match_eager_training_for_every_recipe_and_head(self):
        for recipe, head in itertools.product(BUILT_IN_RECIPES, ["span", "pair"]):
            with self.subTest(recipe=recipe, head=head):
                self.assert_graphs_match_eager(self.model, recipe=recipe, head=head)

    def test_graphs_match_eager_training_in_bf16(self):
        self.assert_graphs_match_eager(self.model, 3e-2, precision="bf16")

    def test_graphs_match_eager_training_in_micro_batches(self):
        self.assert_graphs_match_eager(self.model, token_budget=600)

    def test_graphs_match_eager_training_for_other_encoders(self):
        sizes = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2, "vocab_size": 6000}
        special_ids = dict.fromkeys(["bos_token_id", "eos_token_id", "cls_token_id", "sep_token_id"], 2)
        for family in ("distilbert", "modernbert", "electra"):
            with self.subTest(family):
                config = AutoConfig.for_model(family, **sizes, **special_ids, pad_token_id=1)
                AutoModel.from_config(config).save_pretrained(self.directory / family)
                AutoTokenizer.from_pretrained(self.model).save_pretrained(self.directory / family)
                self.assert_graphs_match_eager(self.directory / family)

    def test_two_ranks_with_graphs_match_one_eager_process(self):
        torch.multiprocessing.spawn(train_on_rank, (self.directory, self.model), 2)
        expected = train_steps(build_cuda_trainer(self.model, cuda_graphs=False))
        for rank in range(2):
            actual, graph_count = torch.load(self.directory / f"rank{rank}.pt")
            assert_same_training(actual, expected)
            self.assertGreater(graph_count, 0)

    def test_dropout_differs_between_replays(self):
        for dropout, expected_count in ((0, 1), (0.1, 4)):
            trainer = build_cuda_trainer(self.model, precision="bf16", dropout=dropout, lr=1e-12)
            losses, _ = train_steps(trainer, trainer.sampler.sample_batches(0, 32)[:1] * 6)
            self.assertEqual(trainer.graphs.graph_count, 1)
            self.assertEqual(len(losses[2:, 0].round(decimals=5).unique()), expected_count)

    def test_a_step_that_fails_capture_or_verification_continues_eagerly(self):
        def read_on_host(inputs):
            return inputs.views["original"].logits.square().sum() * (inputs.views["original"].mask.any().item() / 100)

        def synchronize_device(inputs):
            torch.cuda.synchronize()
            return inputs.views["original"].logits.square().sum() / 100

        def differ_in_capture(inputs):
            return inputs.views["original"].logits.square().sum() / 100 + torch.cuda.is_current_stream_capturing()

        for loss in (read_on_host, synchronize_device, differ_in_capture):
            with self.subTest(loss.__name__):
                with self.assertLogs("robust_absa", logging.WARNING) as logs:
                    actual = train_steps(build_cuda_trainer(self.model, loss))
                self.assertEqual(["without CUDA graphs" in line for line in logs.output], [True])
                assert_same_training(actual, train_steps(build_cuda_trainer(self.model, loss, cuda_graphs=False)))
                train_steps(build_cuda_trainer(self.model, dropout=0.1, cuda_graphs=False))  # the generator still works

    def test_out_of_memory_splits_the_batch_for_the_same_update(self):
        trainer = build_cuda_trainer(self.model)
        features = trainer.model.compute_features

        def allocate_for_large_batches(batch):
            if len(batch.ids) > 4:
                torch.empty(2**40, device="cuda")
            return features(batch)

        trainer.model.compute_features = allocate_for_large_batches
        assert_same_training(train_steps(trainer), train_steps(build_cuda_trainer(self.model, cuda_graphs=False)))
        self.assertLess(trainer.model.token_budget, 2000)

    def test_compiled_layers_fit_the_training_data(self):
        with self.assertNoLogs("robust_absa", logging.WARNING):
            run = self.train_run(compile=True)
        self.assert_fits_training_data(run)
