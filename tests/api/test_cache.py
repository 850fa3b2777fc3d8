import random

import msgspec
import pytest

from defectguard import Settings, review, scan
from defectguard.api.trees import measured_tree
from defectguard.cache import versions
from defectguard.repo.changes import committed

SETTINGS = [
    {},
    {"exclude": ("m1.py",)},
    {"fix_patterns": ("^extend",)},
    {"include": ("tests/",)},
    {"history": False},
]


def output(repo, **settings):
    chosen = Settings(**settings)
    return msgspec.json.encode([scan(repo.path, settings=chosen), review(repo.path, settings=chosen)])


class Developer:
    def __init__(self, repo, rng, function, monkeypatch):
        self.repo, self.rng, self.function, self.monkeypatch = repo, rng, function, monkeypatch
        self.settings = {}

    def _name(self):
        return f"n{self.rng.randrange(10**9)}"

    def _file(self):
        return self.rng.choice(sorted(file.name for file in self.repo.path.glob("*.py")))

    def edit(self):
        name = self._file()
        text = self.repo.read(name)
        self.repo.write(
            {name: self.function(self._name()) + text.replace("value > 1", f"value > {self._name()}", 1)}
        )

    def commit(self):
        self.edit()
        self.repo.commit(self.rng.choice(["Fix crash", "Extend"]), days=self.rng.randint(1, 200))

    def amend(self):
        self.edit()
        self.repo.git("commit", "-qa", "--amend", "-m", self.rng.choice(["Fix leak", "Reword"]))

    def rename(self):
        self.repo.git("mv", self._file(), f"{self._name()}.py")
        self.repo.commit("Rename")

    def switch(self):
        self.repo.commit("Save")
        self.repo.git("checkout", "-q", "--detach", "HEAD~2")
        self.commit()

    def _join(self, command):
        tip = self.repo.commit("Save")
        self.repo.git("checkout", "-q", "--detach", "HEAD~1")
        self.repo.commit("Fix overflow", {f"{self._name()}.py": self.function(self._name())})
        self.repo.git(*command, tip)

    def rebase(self):
        self._join(["rebase", "-q"])

    def merge(self):
        self._join(["merge", "-q", "--no-edit"])

    def deepen(self):
        self.repo.git("fetch", "-q", "--deepen=2")

    def configure(self):
        self.settings = self.rng.choice(SETTINGS)

    def upgrade(self):
        version = self._name()
        self.monkeypatch.setattr(versions, "_code_digest", lambda package: version + package)


@pytest.mark.parametrize("seed", range(3))
def test_output_is_the_same_with_a_cold_warm_or_absent_cache(
    seed, repo, make_repo, function, tmp_path, monkeypatch
):
    rng = random.Random(seed)
    repo.commit(
        "Start", {f"m{i}.py": function(f"f{i}", i + 2) for i in range(4)} | {"tests/t.py": function("t")}
    )
    for _ in range(9):
        Developer(repo, rng, function, monkeypatch).commit()
    repo.git("clone", "-q", "--depth=4", repo.path.as_uri(), str(tmp_path / "clone"))
    clone = make_repo(tmp_path / "clone")
    clone.time = repo.time
    developer = Developer(clone, rng, function, monkeypatch)
    steps = [name for name in vars(Developer) if not name.startswith("_")]
    seen = set()
    for number, step in enumerate(rng.sample(steps, len(steps))):
        getattr(developer, step)()
        absent = output(clone, cache=False, **developer.settings)
        assert output(clone, **developer.settings) == absent, step
        assert output(clone, cache_dir=str(tmp_path / f"cold{number}"), **developer.settings) == absent, step
        seen.add(absent)
    assert len(seen) > len(steps) / 2


def test_only_what_changed_is_read_again(busy_repo, monkeypatch):
    scan(busy_repo.path)
    commit = busy_repo.edit("Fix crash", "pkg/mod03.py", "value > 1", "value > 2")
    read = []
    measure_batch, read_batch = measured_tree._measure_batch, committed.make_diffs
    monkeypatch.setattr(
        measured_tree, "_measure_batch", lambda jobs: read.extend(j.path for j in jobs) or measure_batch(jobs)
    )
    monkeypatch.setattr(
        committed, "make_diffs", lambda objects, ids: read.extend(ids) or read_batch(objects, ids)
    )
    scan(busy_repo.path)
    assert read == ["pkg/mod03.py", commit]


def test_changed_code_gets_a_cache_space_of_its_own(tmp_path, monkeypatch):
    (tmp_path / "metrics").mkdir()
    (tmp_path / "metrics/old.py").write_text("LIMIT = 1")
    (tmp_path / "text.py").write_text("")
    monkeypatch.setattr(versions, "_PACKAGE", tmp_path)
    monkeypatch.setattr(versions, "_code_digest", versions._code_digest.__wrapped__)
    before = versions.space_for("metrics")
    (tmp_path / "metrics/new.py").write_text("LIMIT = 2")
    assert versions.space_for("metrics") != before
