"""Killed processes, a full disk, and a cluster that loses a worker."""

import os
import random
import resource
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import psutil
import pytest
from distributed import Client, LocalCluster

from absa_augment import build_aspectset, mix
from absa_augment.pipeline import shard_writer
from absa_corpora import InputError, read
from absa_train import train
from support.paths import REPOSITORY
from support.runs import assert_same_weights

KILLS = os.environ.get("ABSA_KILLS", "25")


def run_with_kills(kind, directory, *arguments):
    command = [sys.executable, REPOSITORY / "tests/support/fault_injection.py", kind, KILLS, directory, *arguments]
    result = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"OMP_NUM_THREADS": "1"})
    assert result.returncode == 0, result.stderr[-2000:]
    assert int(result.stdout.split()[-1]) >= int(KILLS) and "Resuming" in result.stderr
    return sorted(directory.glob("interrupted*"))


def read_files(directory):
    return {str(file.relative_to(directory)): file.read_bytes() for file in directory.rglob("*") if file.is_file()}


def test_no_kill_changes_what_mix_writes(tmp_path):
    for directory in run_with_kills("augment", tmp_path, "mix", "sample"):
        assert read_files(directory) == read_files(tmp_path / "uninterrupted")


def test_no_kill_changes_the_trained_weights(tmp_path, shards, tiny_encoder):
    options = ["--model", tiny_encoder, "--epochs", "3", "--batch-size", "16", "--device", "cpu", "--lr", "1e-3"]
    for directory in run_with_kills("train", tmp_path, shards, *options):
        assert_same_weights(directory, tmp_path / "uninterrupted")
        assert_same_weights(directory / "tagger", tmp_path / "uninterrupted/tagger")
        assert read_files(directory).keys() == read_files(tmp_path / "uninterrupted").keys()


@contextmanager
def limit_file_size(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_failed_write_keeps_the_earlier_output(tmp_path, tiny_encoder, capsys):
    def write(seed):
        yield lambda: mix(
            "sample", tmp_path / "shards", ops="swap,delete,insert", variants=16, seed=seed, overwrite=True
        )
        options = {"model": tiny_encoder, "recipe": "baseline", "epochs": 1, "seed": seed, "overwrite": True}
        yield lambda: train(tmp_path / "shards", tmp_path / "run", **options)

    for directory, first, second in zip(["shards", "run"], write(0), write(1), strict=True):
        first()
        before = read_files(tmp_path / directory)
        with limit_file_size(100_000), pytest.raises(OSError, match="too large"):
            second()
        assert {name: (tmp_path / directory / name).read_bytes() for name in before} == before
        second()
        assert read_files(tmp_path / directory) != before


def test_unfinished_shards_are_refused(tmp_path):
    with limit_file_size(5000), pytest.raises(OSError):
        mix("sample", tmp_path / "out", ops="swap")
    for use in (read, lambda directory: train(directory, tmp_path / "run")):
        with pytest.raises(InputError, match=r"unfinished|has not finished"):
            use(tmp_path / "out")


def test_workers_end_with_their_command(tmp_path):
    command = [Path(sys.executable).with_name("absa-augment"), "mix", "sample", "-o", tmp_path, "--workers", "2"]
    with subprocess.Popen(command) as process:
        while len(children := psutil.Process(process.pid).children()) < 2:
            time.sleep(0.05)
        time.sleep(1)
        process.kill()
    deadline = time.monotonic() + 60
    while any(child.is_running() and child.status() != psutil.STATUS_ZOMBIE for child in children):
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_a_scheduler_that_does_not_answer_is_named_and_its_retries_leave_the_random_state(tmp_path):
    before = random.getstate()
    with socket.socket() as unconnected_socket:
        unconnected_socket.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="no Dask scheduler answers"):
            mix("sample", tmp_path, scheduler=f"tcp://127.0.0.1:{unconnected_socket.getsockname()[1]}")
    assert random.getstate() == before


def test_dask_writes_the_same_rows_though_a_worker_is_killed(tmp_path, monkeypatch, aspectset):
    monkeypatch.setattr(shard_writer, "SENTENCES_PER_SHARD", 10)
    options = {"aspectset": aspectset, "ops": "adddiffmix,swap,reverse+distract,spelling,keyboard,ocr"}
    mix("sample", tmp_path / "one", **options)
    mix("sample", tmp_path / "two", workers=2, **options)
    settings = {"host": "127.0.0.1", "dashboard_address": None, "memory_limit": None, "env": {"PYTHONHASHSEED": "5"}}
    with LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster, Client(cluster) as client:
        worker_pid, killed_at = next(iter(client.run(os.getpid).values())), []

        def kill_worker():
            while not (tmp_path / "dask/_partial/part-00002.parquet").exists():
                time.sleep(0.002)
            os.kill(worker_pid, signal.SIGKILL)
            killed_at.append((tmp_path / "dask/_manifest.json").exists())

        threading.Thread(target=kill_worker, daemon=True).start()
        mix("sample", tmp_path / "dask", scheduler=cluster.scheduler_address, **options)
        assert killed_at == [False] and worker_pid not in client.run(os.getpid).values()
        pd.testing.assert_frame_equal(
            build_aspectset("sample", scheduler=cluster.scheduler_address), pd.read_parquet(aspectset)
        )
    assert read_files(tmp_path / "one") == read_files(tmp_path / "two") == read_files(tmp_path / "dask")
