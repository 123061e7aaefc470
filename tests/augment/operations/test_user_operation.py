"""Operations that a user defines, from Python and in a file."""

import random
import threading
from functools import partial

import numpy as np
import pandas as pd
import pytest

from absa_augment import Edit, EditProposal, Skip, mix, requires
from absa_augment.cli import app
from absa_augment.pipeline import shard_writer
from absa_corpora import InputError
from support.commands import invoke_app
from support.corpora import build_row
from support.variants import generate_variants

CODE = """import random
from dataclasses import dataclass
from absa_augment import Edit, EditProposal

@dataclass
class Suffix:
    marks: str = "!?."

    def __call__(self, context, keyed_random):
        end = len(context.sentence.text)
        yield EditProposal([Edit(end, end, f" {keyed_random.choice(self.marks)} {random.random():.6f}")])
"""


def add_prefix(context, _, prefix="Well, "):
    return EditProposal([Edit(0, 0, prefix)])


def read_variants(directory):
    return pd.read_parquet(directory).query("op != 'original'").drop(columns=["added", "edits"])


def test_a_function_changes_labels_and_chains_with_a_built_in_operation(pool):
    def ask(context, _):
        yield EditProposal([Edit(0, 0, "Is it true? ")], targets=(1,), polarities={1: "neutral"})

    rows = generate_variants("Good [tea|+], bad [soup|-].", [ask, "ask+adddiff"], pool, 1)
    assert [(row["op"], row["aspect"], row["source_polarity"], row["polarity"]) for row in rows] == [
        ("ask", "soup", "negative", "neutral"),
        ("ask+adddiff", "soup", "negative", "neutral"),
    ]
    assert all(row["text"][row["start"] : row["end"]] == "soup" for row in rows)


def test_every_target_of_every_draw_is_written_or_counted(tmp_path):
    def edit_first_word(context, _):
        if "soup" in context.sentence.text:
            return Skip("soup is left as it is")
        return None if "pie" in context.sentence.text else EditProposal([Edit(*context.words[0][:2], "Nice")])

    texts = {"Good tea.": "tea", "Cake is good.": "Cake", "Good soup.": "soup", "Good pie.": "pie"}
    manifest = mix(
        [build_row(*item) for item in texts.items()], tmp_path, ops=edit_first_word, variants=2, dev_fraction=0
    )
    assert manifest["operations"]["edit_first_word"] == {
        "written": 1,
        "skipped": {
            "an edit overlaps an aspect": 2,
            "soup is left as it is": 2,
            "the operation proposed no edit": 2,
            "same as an earlier variant": 1,
        },
    }


def test_requirements_give_phrases_and_opinions(tmp_path):
    @requires(phrases=True, opinions=True)
    class Quote:
        def __call__(self, context, keyed_random):
            for phrase in context.sample_phrases(["negative"], keyed_random):
                yield EditProposal([Edit(0, 0, f"{len(context.opinions.opinions)} {phrase.phrase}. ")])

    mix("sample", tmp_path, ops=[Quote], variants=1)
    assert {"0", "1", "2"} <= set(read_variants(tmp_path).text.str[0])


def test_rows_do_not_depend_on_workers_or_the_global_random_state(tmp_path, monkeypatch):
    monkeypatch.setattr(shard_writer, "SENTENCES_PER_SHARD", 50)
    (tmp_path / "ops.py").write_text(CODE)
    ops = [lambda context, _: add_prefix(context, None, f"{np.random.randint(10**6)} "), "Suffix+lambda"]
    state = random.getstate(), np.random.get_state()[1].tolist()
    for name, options in {"one": {}, "two": {"workers": 2}, "other seed": {"seed": 1}}.items():
        mix("sample", tmp_path / name, ops=ops, code=tmp_path / "ops.py", **options)
    assert state == (random.getstate(), np.random.get_state()[1].tolist())
    rows = read_variants(tmp_path / "one")
    pd.testing.assert_frame_equal(rows, read_variants(tmp_path / "two"))
    assert rows.op.value_counts().to_dict() == dict.fromkeys(["Suffix", "Suffix+lambda", "lambda"], 4 * 338)
    assert set(rows.text).isdisjoint(read_variants(tmp_path / "other seed").text)


def test_a_job_resumes_with_the_same_code_and_refuses_other_code(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(shard_writer, "SENTENCES_PER_SHARD", 100)
    caplog.set_level("INFO", "robust_absa")
    (marker := tmp_path / "fail").touch()

    def fail_on_last_shard(context, _, prefix):
        if marker.exists() and any(tmp_path.glob("out/_partial/part-00001.parquet")):
            raise KeyError("disk")
        return add_prefix(context, None, prefix)

    with pytest.raises(
        InputError, match=r"'fail_on_last_shard', on the text .* KeyError.*test_user_operation.py, line"
    ):
        mix("sample", tmp_path / "out", ops=[partial(fail_on_last_shard, prefix="A ")])
    marker.unlink()
    with pytest.raises(InputError, match="was written with code="):
        mix("sample", tmp_path / "out", ops=[partial(fail_on_last_shard, prefix="B ")])
    mix("sample", tmp_path / "out", ops=[partial(fail_on_last_shard, prefix="A ")])
    assert "Resuming after 2 finished shards" in caplog.text and len(read_variants(tmp_path / "out")) == 338


def test_the_command_runs_a_file_and_notices_that_it_changed(tmp_path):
    (code := tmp_path / "ops.py").write_text(CODE)
    arguments = ["mix", "sample", "-o", tmp_path / "out", "--code", code, "--variants", 1]
    assert "--ops default,Suffix" in invoke_app(app, *arguments).stderr
    assert "spelling, Suffix." in invoke_app(app, *arguments, "--ops", "Sufix").stderr
    for _ in range(2):
        assert invoke_app(app, *arguments, "--ops", "default, Suffix").exit_code == 0
    assert {"Suffix", "reverse+distract"} < set(read_variants(tmp_path / "out").op)
    for source, message in {
        CODE.replace("!?.", "!"): "was written with code=",
        CODE + "swap = Suffix()": "'swap', which is a built-in name",
        CODE + "def (": "SyntaxError: invalid syntax (ops.py, line 12)",
    }.items():
        code.write_text(source)
        assert message in invoke_app(app, *arguments, "--ops", "default,Suffix").stderr


@pytest.mark.parametrize(
    ("operation", "message"),
    [
        (lambda context, _: context.sentence.text.upper(), "is not an EditProposal"),
        (lambda *_: [Edit(0, 0, "A ")], "is not an EditProposal"),
        (lambda *_: EditProposal(Edit(0, 0, "A ")), "Give a list of Edit"),
        (lambda *_: EditProposal([Edit(50, 60, "")]), "outside the text"),
        (lambda *_: EditProposal([Edit(0, 0, "A ")], targets=(3,)), "not a subset of context.targets"),
        (lambda *_: EditProposal([Edit(0, 0, "A ")], polarities={0: "good"}), "Map aspect indices to"),
        (lambda context, _: context.opinions, r"@requires\(opinions=True\)"),
        (lambda context, draws: context.sample_phrases(["positive"], draws), r"@requires\(phrases=True\)"),
        (lambda context: None, "takes 1 positional argument"),
        (3, "Give names, functions"),
    ],
)
def test_an_invalid_operation_is_refused_with_its_cause(tmp_path, operation, message):
    with pytest.raises(InputError, match=message):
        mix([build_row("Good tea.", "tea")], tmp_path / "out", ops=[operation])
    assert not any(tmp_path.glob("out/*.parquet"))


def test_an_operation_that_cannot_be_pickled_runs_in_one_process_only(tmp_path):
    lock = threading.Lock()

    def use_lock(context, _):
        with lock:
            return add_prefix(context, None)

    assert mix("sample", tmp_path / "one", ops=[use_lock])["operations"]["use_lock"]["written"] == 338
    with pytest.raises(InputError, match="cannot be sent to the workers"):
        mix("sample", tmp_path / "two", ops=[use_lock], workers=2)


def test_a_corpus_in_another_language_takes_the_users_operations(tmp_path):
    rows = [build_row(f"Le service était excellent mais un peu cher {number}.", "service") for number in range(5)]
    assert mix(rows, tmp_path, ops=[add_prefix], dev_fraction=0)["operations"]["add_prefix"]["written"] == 5
