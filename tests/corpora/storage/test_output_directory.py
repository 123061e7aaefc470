import pytest

from absa_corpora import InputError
from absa_corpora.storage.atomic_writes import replace_atomically
from absa_corpora.storage.output_directory import OutputDirectory


def publish_files(path, job_parameters, names=("data", "done"), overwrite=False):
    with OutputDirectory(path, job_parameters, "done", overwrite) as directory:
        if not directory.is_finished:
            for name in names:
                (directory.staging_directory / name).write_text(str(job_parameters))
            directory.publish()
        return directory.is_finished


def test_the_same_work_is_kept_and_other_work_is_refused(tmp_path):
    assert not publish_files(tmp_path, {"seed": 1})
    assert publish_files(tmp_path, {"seed": 1})
    with pytest.raises(InputError, match="with seed=1, but seed=2 was requested"):
        publish_files(tmp_path, {"seed": 2})
    assert sorted(file.name for file in tmp_path.iterdir()) == ["_written.json", "data", "done"]


def test_overwrite_removes_only_what_we_wrote(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(InputError, match="not empty"):
        publish_files(tmp_path, {"seed": 1})
    publish_files(tmp_path, {"seed": 1}, overwrite=True)
    publish_files(tmp_path, {"seed": 2}, names=["done"], overwrite=True)
    with pytest.raises(InputError, match="not written by robust-absa"):
        publish_files(tmp_path, {"seed": 3}, names=["notes", "done"], overwrite=True)
    assert not (tmp_path / "data").exists()
    assert ((tmp_path / "notes").read_text(), (tmp_path / "done").read_text()) == ("mine", "{'seed': 2}")


def test_a_failure_leaves_nothing_new_and_all_that_was_old(tmp_path):
    with pytest.raises(KeyError), OutputDirectory(tmp_path / "new", {"seed": 1}, "done", False):
        raise KeyError
    (tmp_path / "file").write_text("old")
    with pytest.raises(KeyError), replace_atomically(tmp_path / "file") as temporary:
        temporary.write_text("new")
        raise KeyError
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("file", "old")]


def test_two_writers_cannot_share_a_directory(tmp_path):
    with OutputDirectory(tmp_path, {"seed": 1}, "done", False), pytest.raises(InputError, match="another process"):
        publish_files(tmp_path, {"seed": 1})
