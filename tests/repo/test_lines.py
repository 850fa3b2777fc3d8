"""Every line carries its identity in its text, so the right answer is known without a diff."""

import itertools
import random

import pytest

from defectguard.api.check import open_checker
from defectguard.repo.changes.diff_tree import _split_stream
from defectguard.repo.history import pages


class Author:
    def __init__(self, repo, seed):
        self.repo, self.random, self.numbers = repo, random.Random(seed), itertools.count()
        self.changed, self.merged_in = {}, set()

    def files(self):
        return {file.name: file.read_text().splitlines() for file in sorted(self.repo.path.glob("*.py"))}

    def line(self):
        return f"statement_number_{next(self.numbers)} = 0"

    def commit(self, files, changed):
        texts = {name: lines and "\n".join(lines) + "\n" for name, lines in files.items()}
        self.changed[self.repo.commit("Work", texts)] = {line.split()[0] for line in changed}

    def step(self, half=None):
        """With `half`, the edit stays in one end of a file, so that two branches merge cleanly."""
        files = self.files()
        name, other = self.random.sample(sorted(files), 2)
        lines, changed = files[name], []
        at = self.random.randrange(1, 8) + (len(lines) - 10) * (
            self.random.randrange(2) if half is None else half
        )
        action = self.random.choice(["modify", "insert", "delete"] + ["move", "rename"] * (half is None))
        if action == "modify":
            lines[at] = f"{lines[at].split()[0]} = {next(self.numbers)}"
            changed = [lines[at]]
        elif action == "insert":
            changed = lines[at:at] = [self.line() for _ in range(self.random.randint(1, 3))]
            self.merged_in |= {line.split()[0] for line in changed if half is not None}
        elif action == "delete":
            del lines[at]
        elif action == "move":
            files[other][20:20] = lines[15:19]
            del lines[15:19]
        else:
            files |= {name: None, f"renamed {next(self.numbers)}é.py": lines}
        self.commit(files, changed)

    def merge(self):
        self.repo.git("checkout", "-qB", "develop")
        for _ in range(3):
            self.step(half=0)
        self.repo.git("checkout", "-q", "main")
        for _ in range(3):
            self.step(half=1)
        if self.random.random() < 0.5:
            name, lines = next(iter(self.files().items()))
            self.commit({name: None, f"moved{next(self.numbers)}.py": lines}, [])
        self.repo.git("merge", "-q", "--no-edit", "develop")


@pytest.mark.parametrize("seed", range(5))
def test_lines_are_followed_through_moves_renames_and_merges(repo, seed, monkeypatch):
    monkeypatch.setattr(pages, "PAGE_COMMITS", [1, 3, 10**9][seed % 3])
    author = Author(repo, seed)
    first = {f"file{index}.py": [author.line() for _ in range(60)] for index in range(3)}
    author.commit(first, itertools.chain(*first.values()))
    for _ in range(3):
        for _ in range(5):
            author.step()
        author.merge()

    files = author.files()
    names = [line.split()[0] for lines in files.values() for line in lines]
    found = {commit: set() for commit in author.changed}
    with open_checker(repo.path) as checker:
        history = checker.scorer.history(repo.git("rev-parse", "HEAD"))
    for name, lines in files.items():
        # A scope of its own for each line, so that deletions are left to no neighbour.
        for touch in history.touches((name, repo.git("rev-parse", f"HEAD:{name}")), range(len(lines))):
            found[history.change(touch.position).id] |= {
                lines[at].split()[0] for at in touch.lines if at >= 0
            }
    for commit, changed in author.changed.items():
        assert found[commit] >= changed & set(names)
        # A merge shows a branch's neighbouring deletion and insertion as one replacement, which inherits.
        assert found[commit] - changed <= author.merged_in


@pytest.mark.parametrize("seed", range(20))
def test_the_stream_splits_alike_wherever_its_blocks_end(seed):
    generator = random.Random(seed)
    records = [bytes(generator.choices(b"ab\0\n", k=generator.randrange(1, 30))) for _ in range(8)]
    stream = b"".join(b"MARKER" + record for record in records)
    cuts = [0, *sorted(generator.sample(range(1, len(stream)), 25)), len(stream)]
    assert list(_split_stream((stream[a:b] for a, b in itertools.pairwise(cuts)), b"MARKER")) == records
