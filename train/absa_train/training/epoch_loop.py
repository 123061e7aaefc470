"""The one loop over epochs: the schedule, checkpoints, early stopping and the choice of epoch."""

import math
import time
from pathlib import Path

import torch
from torch import Tensor

from absa_corpora.errors import InputError, format_option
from absa_corpora.utils.hashing import hash_values
from absa_corpora.utils.logging import logger
from absa_corpora.utils.progress import track_progress
from absa_train.losses import cross_entropy
from absa_train.modeling.run_metadata import EpochMetrics
from absa_train.runtime.distributed import all_reduce_any, get_rank, get_world_size, is_main_process
from absa_train.training.checkpoint import TrainingState, defer_signals, load_checkpoint, save_checkpoint
from absa_train.training.trainer import Trainer

CHECKPOINT_INTERVAL_SECONDS = 120


def run_epochs(trainer: Trainer, checkpoint_path: Path) -> TrainingState:
    """Train, from the checkpoint if it exists, and leave the selected epoch's weights in the model."""
    model, sampler, settings, epoch_count = trainer.model, trainer.sampler, trainer.settings, trainer.settings.epochs
    assert epoch_count
    with trainer.open_step() as step, defer_signals() as signals:
        state, best_weights, term_count = TrainingState(), dict[str, Tensor](), len(trainer.recipe.terms)
        if checkpoint_path.exists():
            state, best_weights = load_checkpoint(checkpoint_path, model, step.optimizer)
            logger.info("Resuming from epoch %d, step %d.", state.epoch + 1, state.step)
        step_count, last_save_time = math.ceil(len(sampler) / settings.batch_size), time.monotonic()

        def save_if_due(loss_sums: Tensor, start_time: float) -> None:
            nonlocal last_save_time
            is_due = time.monotonic() - last_save_time > CHECKPOINT_INTERVAL_SECONDS
            is_stopping, is_due = all_reduce_any(bool(signals), is_due)
            if is_stopping or is_due:
                state.sums, state.seconds = _require_finite(trainer, loss_sums), time.monotonic() - start_time
                if is_main_process():
                    save_checkpoint(checkpoint_path, state, model, best_weights, step.optimizer)
                last_save_time = time.monotonic()
            if is_stopping:
                logger.warning("Stopped, and saved. Run the same command again to resume.")
                raise KeyboardInterrupt

        with track_progress("Training", epoch_count * step_count, state.epoch * step_count + state.step) as advance:
            while state.epoch < epoch_count and state.epoch - state.best_epoch < (settings.patience or epoch_count):
                views, start_time = sampler.sample_views(state.epoch), time.monotonic() - state.seconds
                loss_sums = torch.tensor(state.sums or [0.0] * term_count, device=trainer.runtime.device)
                model.train()
                for batch in sampler.sample_batches(state.epoch, settings.batch_size)[state.step :]:
                    save_if_due(loss_sums, start_time)
                    if get_world_size() > 1:  # each rank has its own dropout masks, and no random state to save
                        torch.manual_seed(int(hash_values(settings.seed, state.epoch, state.step, get_rank()), 16))
                    step.optimizer.set_progress((state.epoch + (state.step + 0.5) / step_count) / epoch_count)
                    loss_sums += trainer.train_batch(step, views, batch)
                    state.step += 1
                    advance(1)
                _finish_epoch(trainer, state, loss_sums / step_count, start_time)
                if settings.select == "best" and state.best_epoch == state.epoch != epoch_count:
                    best_weights = {name: value.to("cpu", copy=True) for name, value in model.state_dict().items()}
        if all_reduce_any(bool(signals))[0]:  # a signal arrived during the last step
            save_if_due(torch.zeros(term_count), time.monotonic())
        if state.best_epoch != state.epoch:
            model.load_state_dict(best_weights)
    return state


def _finish_epoch(trainer: Trainer, state: TrainingState, mean_losses: Tensor, start_time: float) -> None:
    """Evaluate and log the epoch, and advance `state` to the next."""
    losses = dict(zip((term.name for term in trainer.recipe.terms), _require_finite(trainer, mean_losses), strict=True))
    metrics = EpochMetrics(epoch=state.epoch + 1, loss=losses, seconds=round(time.monotonic() - start_time, 2))
    summary = ", ".join(f"{name} {value:.4f}" for name, value in losses.items())
    if dev_outputs := trainer.infer_dev_set():
        logits, labels = dev_outputs
        metrics["dev_accuracy"] = 100 * (logits.argmax(1) == labels).double().mean().item()
        metrics["dev_loss"] = cross_entropy(logits, labels, labels >= 0).item()
        if (f1 := trainer.sampler.compute_dev_f1(logits)) is not None:
            metrics["dev_f1"] = f1
        summary += f"; dev accuracy {metrics['dev_accuracy']:.1f}" if f1 is None else f"; dev term F1 {f1:.1f}"
    logger.info("Epoch %d of %d: %s (%.0f s)", metrics["epoch"], trainer.settings.epochs, summary, metrics["seconds"])
    state.history.append(metrics)
    state.epoch, state.step, state.sums, state.seconds = state.epoch + 1, 0, [], 0.0
    accuracies = [record.get("dev_accuracy", 0) for record in state.history]
    if trainer.settings.select == "last" or accuracies[-1] == max(accuracies):
        state.best_epoch = state.epoch


def _require_finite(trainer: Trainer, losses: Tensor) -> list[float]:
    """Return `losses` as a list. Raise InputError if they or the weights are not finite."""
    if not (losses.isfinite().all() and torch.nn.utils.get_total_norm(trainer.model.parameters()).isfinite()):
        raise InputError(
            f"The loss is no longer finite at {format_option('lr', trainer.settings.lr)}. Lower it, or use "
            f"{format_option('precision', 'fp32')}. A loss term of your own must be finite for a view with no rows."
        )
    return list(losses.tolist())
