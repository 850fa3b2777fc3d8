import json
import os
import random
import shutil
import signal
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from defectguard import parallel
from defectguard.cache.store import Store
from defectguard.repo.git import scratch

CACHE = Path(".git/defectguard/cache-1.sqlite")
needs_shared_memory = pytest.mark.skipif(not os.access("/dev/shm", os.W_OK), reason="there is no /dev/shm")
# The signal goes to the whole process group, as from a terminal, while workers are reading history.
SIGNAL_MIDWAY = """
import os, signal
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background jobs start with it ignored
from defectguard.cache.store import Store
from defectguard.repo.changes import committed as log
log._LARGEST_BATCH, put = 1, Store.put
def put_and_signal(store, space, values, **options):
    put(store, space, values, **options)
    if all(len(key) == 40 for key in values):
        os.killpg(0, {})
Store.put = put_and_signal
"""


def finish(process, status=0):
    out, err = process.communicate(timeout=60)
    assert process.returncode == status, err
    return out, err


@pytest.fixture
def unprivileged():
    if os.geteuid():
        return ()
    if not shutil.which("setpriv"):
        pytest.skip("root ignores permissions, and setpriv is not installed")
    return ("setpriv", "--bounding-set=-dac_override,-dac_read_search")


def test_a_cache_of_values_that_cannot_be_decoded_changes_no_result(project, reports):
    expected = reports()
    for garbage in (b"\xc1", b"\xa1x"):
        with closing(sqlite3.connect(CACHE)) as database:
            entries = database.execute("SELECT space, key FROM entries").fetchall()
        for space, key in entries:
            Store(CACHE.parent).put(space, {key: garbage})
        assert reports() == expected


@pytest.mark.parametrize("seed", range(3))
def test_a_store_damaged_anywhere_gives_no_wrong_value(tmp_path, seed):
    generator = random.Random(seed)
    values = {str(key): generator.randbytes(generator.choice([5, 50, 5000])) for key in range(40)}
    Store(tmp_path).put("space", values)
    file = tmp_path / CACHE.name
    sound = file.read_bytes()
    for _ in range(100):
        at = generator.randrange(generator.choice([100, 4096, len(sound)]))
        at = generator.choice([at, sound.index(b"CREATE") + at % 100])
        noise = generator.randbytes(generator.choice([1, 8, 3000]))
        file.write_bytes(generator.choice([sound[:at], sound[:at] + noise + sound[at + len(noise) :]]))
        store = Store(tmp_path)
        assert store.get("space", list(values)).items() <= values.items()
        store.put("space", values)
        assert store.get("space", list(values)).items() <= values.items()


@pytest.mark.parametrize(
    "damage", ["ALTER TABLE entries RENAME checksum TO other", "UPDATE entries SET key = 'b'"]
)
def test_a_store_recovers_from_damage_that_sqlite_does_not_see(tmp_path, damage):
    Store(tmp_path).put("space", {"a": b"of a"})
    with closing(sqlite3.connect(tmp_path / CACHE.name)) as database, database:
        database.execute(damage)
    store = Store(tmp_path)
    assert store.get("space", ["b"]) == {}
    store.put("space", {"b": b"of b"})
    assert store.get("space", ["b"]) == {"b": b"of b"}


def test_runs_at_once_agree(project, start, report):
    commands = ["scan", "scan", "check"]
    processes = [start(f"{command} --format json") for command in commands]
    for command, process in zip(commands, processes, strict=True):
        assert json.loads(finish(process)[0]) == report(f"{command} --no-cache") == report(command)


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_an_ended_run_is_quiet_and_loses_nothing(
    project, start, report, tmp_path, monkeypatch, number, status
):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    Path("report.json").write_text("old")
    process = start("scan -o report.json", prelude=SIGNAL_MIDWAY.format(int(number)), start_new_session=True)
    assert finish(process, status) == ("", "")
    assert Path("report.json").read_text() == "old"
    assert report("scan") == report("scan --no-cache")


def test_a_killed_git_is_not_taken_for_a_gap_in_the_clone(project, run, report, tmp_path, monkeypatch):
    (tmp_path / "git").write_text(
        f'#!/bin/sh\ncase "$*" in *" -U0 "*) kill -9 $$;; esac\nexec {shutil.which("git")} "$@"\n'
    )
    (tmp_path / "git").chmod(0o755)
    with monkeypatch.context() as patch:
        patch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
        for command in ("scan", "commits"):
            assert "git was ended by signal 9" in run(command, status=2).err
    assert report("commits")["history"]["state"] == "complete"


@pytest.mark.parametrize(
    ("variable", "value", "words"),
    [("PATH", "/none", "not installed"), ("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1", "--add safe.directory")],
)
def test_an_unusable_git_is_explained(project, run, monkeypatch, variable, value, words):
    monkeypatch.setenv(variable, value)
    for command in ("scan", "review", "explain src/m1.py", "backtest", "check", "commits", "train . -o m"):
        assert words in run(command, status=2).err


def test_a_read_only_repository_with_unreadable_parts(project, start, unprivileged):
    project.commit("Add", {"closed/a.py": "a = 1\n", "secret.py": "b = 1\n"})
    for path in [project.path, *project.path.rglob("*")]:
        path.chmod(0 if path.name in ("a.py", "secret.py") else 0o555)
    Path("closed").chmod(0)
    found = json.loads(finish(start("scan --format json", under=unprivileged))[0])
    Path("closed").chmod(0o755)
    assert found["skipped"] == [
        {"path": path, "reason": "unreadable: Permission denied"} for path in ("closed/a.py", "secret.py")
    ]
    assert (len(found["files"]), found["history"]["commits"], CACHE.exists()) == (5, 13, False)


def test_a_disk_that_fills_costs_the_cache_and_keeps_the_old_report(project, start, report):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))"
    assert json.loads(finish(start("scan --format json", prelude=limit))[0]) == report("scan")
    Path("report.json").write_text("old")
    assert "cannot write report.json" in finish(start("scan -o report.json", prelude=limit), 2)[1]
    assert (Path("report.json").read_text(), list(Path().glob(".defectguard*"))) == ("old", [])


@needs_shared_memory
def test_a_full_temporary_folder_is_passed_over(monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=int(folder == "/dev/shm")))
    assert scratch.scratch_parent() == "/dev/shm"


@needs_shared_memory
def test_no_temporary_folder(project, reports, run, monkeypatch):
    expected = reports()
    with monkeypatch.context() as patch:
        patch.setattr(tempfile, "tempdir", "/none")
        assert reports("--no-cache") == expected
        patch.setattr(scratch, "_IN_MEMORY", "/none")
        assert "set TMPDIR" in run("scan", status=2).err


def test_work_goes_on_where_workers_cannot_start(monkeypatch):
    def refuse(*arguments):
        raise OSError(38, "Function not implemented")

    monkeypatch.setattr("concurrent.futures.ProcessPoolExecutor", refuse)
    assert list(parallel.map_batches(abs, [-1, -2, -3], 3)) == [1, 2, 3]
