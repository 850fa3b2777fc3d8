import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PROGRAM = """
import multiprocessing, os, sys, threading, time
from defectguard.errors import DefectGuardError
from defectguard.parallel import map_batches

def describe(batch):
    return batch, type(multiprocessing.current_process()).__name__

def linger(batch):
    print("working", flush=True)
    time.sleep(60)

if __name__ == "__main__":
    os.sched_getaffinity, os.cpu_count = lambda _: {0, 1}, lambda: 2
    if sys.argv[1] == "threaded":
        threading.Thread(target=time.sleep, args=[600], daemon=True).start()
    before = dict(os.environ)
    if sys.argv[2] == "main":
        from defectguard.cli.main import main
        from defectguard.repo.changes import committed as log
        log._LARGEST_BATCH = 100
        sys.exit(main(sys.argv[3:]))
    work = {"describe": describe, "linger": linger, "die": os._exit}[sys.argv[2]]
    try:
        print(list(map_batches(work, range(20), 20)))
    except DefectGuardError as error:
        print(error)
    assert os.environ == before
"""
BOTH = pytest.mark.parametrize("threads", ["alone", "threaded"])


@pytest.fixture
def launch(tmp_path, repo):
    (tmp_path / "program.py").write_text(PROGRAM)

    def launch(*arguments, options=()):
        env = os.environ | {"PYTHONPATH": str(ROOT)}
        command = [sys.executable, *options, tmp_path / "program.py", *arguments]
        return subprocess.Popen(command, cwd=repo.path, env=env, stdout=subprocess.PIPE, text=True)

    return launch


def output(process):
    text = process.communicate(timeout=50)[0]
    assert process.returncode == 0
    return text.strip()


@BOTH
def test_only_a_process_with_one_thread_is_forked(launch, threads):
    kind = "ForkProcess" if threads == "alone" and sys.platform == "linux" else "SpawnProcess"
    assert output(launch(threads, "describe")) == str([(batch, kind) for batch in range(20)])


@pytest.mark.parametrize("options", [[], ["-E"]])
def test_spawned_workers_import_nothing_from_the_scanned_folder(launch, repo, options):
    repo.write({f"{name}.py": "open('imported', 'w')\n" for name in ("signal", "pickle", "multiprocessing")})
    assert output(launch("threaded", "describe", options=options)).startswith("[(0, ")
    assert not (repo.path / "imported").exists()


@BOTH
def test_a_worker_that_dies_is_one_clear_error(launch, threads):
    assert output(launch(threads, "die")).startswith("a worker process died")


@BOTH
def test_workers_end_with_a_killed_parent(launch, threads):
    process = launch(threads, "linger")
    assert process.stdout.readline().startswith("working")
    process.kill()
    process.communicate(timeout=30)  # until no worker holds the pipe


def test_a_scan_is_the_same_with_spawned_workers(launch, busy_repo, function):
    padding = "# words that take up room and cost little\n" * 4000  # each file is a batch of its own
    busy_repo.commit("Add more", {f"big{n}.py": padding + function(f"big{n}") for n in range(2)})
    scan = ("main", "scan", "--no-cache", "--format", "json")
    forked = output(launch("alone", *scan))
    assert '"big1.py"' in forked and output(launch("threaded", *scan)) == forked
