"""Rerun a command, and kill it at random times. Arguments: augment or train, kill count, directory, options.

Each attempt is a fork of this process, which has imported the libraries, so the kills interrupt our code.
The outputs are `uninterrupted`, `interrupted0` and so on. It prints the number of kills.
"""

import multiprocessing
import random
import sys
import time
from pathlib import Path


def start_process(app, arguments):
    process = multiprocessing.get_context("fork").Process(target=app, args=[arguments])
    process.start()
    return process


def main(command, min_kill_count, directory, *arguments):
    if command == "train":
        from absa_train import train  # noqa: F401
        from absa_train.cli.train import app
        from absa_train.training import epoch_loop

        epoch_loop.CHECKPOINT_INTERVAL_SECONDS, marker_name = 0.1, "run.json"
        import matplotlib.backends.backend_svg  # noqa: F401
        from transformers import AutoTokenizer, RobertaModel  # noqa: F401
    else:
        from absa_augment import mix
        from absa_augment.cli import app
        from absa_augment.pipeline import shard_writer

        shard_writer.SENTENCES_PER_SHARD, marker_name = 20, "_manifest.json"
        mix("sample:test", Path(directory, "warm-up"), ops="revtgt")
    start_time, reference = time.monotonic(), Path(directory, "uninterrupted")
    start_process(app, [*arguments, "-o", str(reference)]).join()
    duration, generator, kill_count, output_count = time.monotonic() - start_time, random.Random(0), 0, 0
    while kill_count < int(min_kill_count):
        output, output_count = Path(directory, f"interrupted{output_count}"), output_count + 1
        while True:
            process = start_process(app, [*arguments, "-o", str(output)])
            process.join(generator.uniform(0, 0.6 * duration))
            if not process.is_alive():
                break
            process.kill()
            process.join()
            kill_count += 1
            if (output / marker_name).exists():
                assert {file.name for file in reference.iterdir()} <= {file.name for file in output.iterdir()}
        assert process.exitcode == 0
    print(kill_count)


if __name__ == "__main__":
    main(*sys.argv[1:])
