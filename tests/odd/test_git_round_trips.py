"""Random trees go into real git, and what our parsers read back must be what went in."""

import os
import random

import pytest

from defectguard.cache.store import Store
from defectguard.repo.changes import committed, diff_tree, pending
from defectguard.repo.git.command import path_text
from defectguard.repo.git.repository import blob_id, find_repository
from defectguard.repo.trees import CommitTree, DiskTree
from defectguard.text import decode

SEEDS = range(int(os.environ.get("FUZZ_SEEDS", "4")))
FILE, PROGRAM, LINK = b"100644", b"100755", b"120000"
NAME_PARTS = [
    *(bytes([byte]) for byte in b'a \n\t\r"\\:*?-#\x1b\xff'),
    "é".encode(),
    b"\ndiff --git",
    b"\n@@ ",
]
LINES = [
    *(b"", b" ", b"+", b"-", b"++ x", b"-- y", b"\\", b"\xff\xfe", b"x\r", b"a\rb", b"\f", b"@@ -1 +1 @@"),
    *(b"\\ No newline at end of file", b"diff --git a/a b/a", b"index 12..34", b"@@@ -1,0 -1,0 +1,1 @@@"),
]
MESSAGES = [b"", b"\n\n", b":100644 x", b"Fix \xff\x1b[2J", b"a\ndiff --git a b\n@@ -1 +1 @@", b"%H\r%x00"]
AUTHORS = [b"<>", b"Ada <>", b"<a@b>", b"\xff\x1b <\xfe>", b"# <#>"]


class Fuzzer:
    def __init__(self, repo, seed):
        self.repo, self.random = repo, random.Random(seed)

    def name(self):
        stem = b"".join(self.random.choices(NAME_PARTS, k=self.random.randint(1, 3)))
        return (
            self.random.choice([b"", b"d \n/"]) + stem + self.random.choice([b".py", b".py", b".PY", b".txt"])
        )

    def lines(self, most):
        count = self.random.randint(0, most)
        return [
            self.random.choice([*LINES, *[b"v = %d" % self.random.randrange(999)] * 16]) for _ in range(count)
        ]

    def changed(self, tree):
        tree = dict(tree)
        for _ in range(self.random.randint(0, 5)):
            name = self.random.choice([*tree, self.name()])
            mode, content = tree.pop(name, (FILE, b"\n".join([b"start", *self.lines(20)])))
            action = self.random.choice(["edit"] * 4 + ["rename", "copy", "delete", "mode", "link", "empty"])
            if action in ("edit", "rename"):
                lines = content.split(b"\n")
                for _ in range(self.random.randint(0, 3)):
                    at = self.random.randint(1, len(lines))
                    lines[at : at + self.random.randint(0, 2)] = self.lines(3)
                tree[name if action == "edit" else self.name()] = (FILE, b"\n".join(lines))
            elif action == "copy":
                tree[name] = tree[self.name()] = (mode, content)
            elif action != "delete":
                tree[name] = {"mode": (PROGRAM, content), "link": (LINK, b"to"), "empty": (FILE, b"")}[action]
        return tree

    def history(self, count):
        """Each commit's id, tree and parents' trees."""
        stream, made = [], []
        for mark in range(1, count + 1):
            width = min(self.random.choice([1, 1, 2, 3]), mark - 1)
            parents = self.random.sample(range(max(mark - 4, 1), mark), width)
            olds = [made[parent - 1][0] for parent in parents]
            tree = self.changed({name: file for old in olds for name, file in old.items()})
            made.append((tree, olds or [{}]))
            message, author = self.random.choice(MESSAGES), self.random.choice(AUTHORS)
            stream.append(b"commit refs/heads/main\nmark :%d\n" % mark)
            stream.append(b"committer %s %d +0000\n" % (author, self.repo.time + mark))
            stream.append(b"data %d\n%s\n" % (len(message), message))
            stream += [b"%s :%d\n" % (b"merge" if at else b"from", each) for at, each in enumerate(parents)]
            stream.append(b"deleteall\n")
            for name, (mode, content) in tree.items():
                quoted = b"".join(b"\\%03o" % byte for byte in name)
                stream.append(b'M %s inline "%s"\ndata %d\n%s\n' % (mode, quoted, len(content), content))
            stream.append(b"\nget-mark :%d\n" % mark)
        ids = self.repo.git("fast-import", "--quiet", stdin=b"".join(stream)).split()
        return [(name, *trees) for name, trees in zip(ids, made, strict=True)]

    def put_on_disk(self, old, new):
        for name in old:
            (self.repo.path / os.fsdecode(name)).unlink()
        for name, (mode, content) in new.items():
            file = self.repo.path / os.fsdecode(name)
            file.parent.mkdir(exist_ok=True)
            file.symlink_to("to") if mode == LINK else file.write_bytes(content)


def regular(tree):
    return {path_text(name): content for name, (mode, content) in tree.items() if mode != LINK}


def differences(old, new):
    old, new = regular(old), regular(new)
    sources = [path for path in old | new if path.lower().endswith(".py")]
    return {path: (old.get(path), new.get(path)) for path in sources if old.get(path) != new.get(path)}


def bare_lines(content):
    lines = content.removesuffix(b"\n").split(b"\n") if content else []
    return [line.translate(None, b" \t\r\f") for line in lines]


def text_lines(content):
    return [line.translate(None, b" \t\r\f") for line in decode(content).encode().splitlines()]


def leads_from_old_to_new(hunks, old, new):
    for hunk in reversed(hunks):
        place = slice(hunk.old_start, hunk.old_start + len(hunk.removed))
        if (old[place], new[hunk.new_start :][: len(hunk.added)]) != (hunk.removed, hunk.added):
            return False
        old[place] = hunk.added
    return old == new


@pytest.mark.parametrize("seed", SEEDS)
def test_commits_read_back_as_they_were_written(repo, seed, monkeypatch):
    monkeypatch.setattr("defectguard.repo.changes.hunks.without_comments", lambda path, text: text)
    history = Fuzzer(repo, seed).history(60)
    contents = {"": b""} | {
        blob_id(text, "sha1"): text for _, tree, _ in history for _, text in tree.values()
    }
    with find_repository(repo.path).objects([".py"]) as objects:
        records = {
            record.comparison: record
            for record in diff_tree.with_patches(objects, [each[0] for each in history])
        }
        for name, tree, olds in history:
            record = records[name]
            diffs = committed.file_hunks(objects, record)
            assert max(len(record.parents), 1) == len(olds)
            for diff in diffs:
                assert contents[diff.blob] == regular(tree).get(diff.path, b"")
                if len(olds) == 1 or (diff.blob and diff.old_blob):
                    old, new = contents[diff.old_blob], contents[diff.blob]
                    # What git does not diff, such as a link that becomes a file, is compared as decoded text.
                    assert any(
                        leads_from_old_to_new(diff.hunks, split(old), split(new))
                        for split in (bare_lines, text_lines)
                    )
            if len(olds) == 1:
                named = {path for entry in record.entries for path in (entry.path, *entry.old_paths)}
                assert named >= differences(olds[0], tree).keys()


@pytest.mark.parametrize("seed", SEEDS)
def test_trees_and_pending_changes_read_back_as_they_were_written(repo, seed, monkeypatch):
    monkeypatch.setattr(pending, "_with_new_suffix", lambda *_: {})  # random files may happen to be alike
    fuzzer = Fuzzer(repo, seed)
    *_, (base, base_tree, _), _, (head, old, _) = fuzzer.history(20)
    new = fuzzer.changed(fuzzer.changed(old))
    repo.git("reset", "-q", "--hard")
    fuzzer.put_on_disk(old, new)
    repository, expected = find_repository(repo.path), differences(old, new)
    with repository.objects([".py"]) as objects:
        tree, disk = CommitTree(objects, head), DiskTree.of_repository(repository, Store(None))
        assert dict(zip(tree.paths, tree.read(tree.paths), strict=True)) == regular(old)
        on_disk = zip(disk.paths, disk.read(disk.paths), strict=True)
        assert {path: content for path, content in on_disk if content is not None} == regular(new)
        assert pending.committed_change(objects, [base], head).sides == [differences(base_tree, old)]

        unstaged = pending.work_tree_change(repository, objects, [head])
        judged = {path for path, versions in expected.items() if path not in unstaged.unreadable}
        assert (
            judged
            >= unstaged.sides[0].keys()
            >= {p for p in judged if b"\r\n" not in (expected[p][1] or b"")}
        )
        assert set(unstaged.unreadable.values()) <= {"symlink"}
        repo.git("add", "-A")
        assert pending.staged_change(repository, objects, [head]).sides == [expected]

    [draft] = pending.diffs_of(pending.Pending([expected], {}, False), repository, [".py"])
    assert {path for edit in draft.patch().edits for path in (edit.old_path, edit.path)} == expected.keys()


@pytest.mark.parametrize("seed", SEEDS)
def test_every_command_reads_a_random_history(repo, report, monkeypatch, function, seed):
    history = Fuzzer(repo, seed).history(30)
    repo.git("reset", "-q", "--hard")
    repo.commit("Add", {"plain.py": function("plain"), ".mailmap": "Bo <b@b> <a@b>\n"})
    monkeypatch.chdir(repo.path)
    count = int(repo.git("rev-list", "--count", "HEAD"))
    for command in ("scan", "review", "commits"):
        used = report(command)["history"]
        assert (used["state"], used["commits"]) == ("complete", count)
    assert report("explain plain.py")["history"]["commits"] == 1  # the file's own
    assert report("check --base", history[0][0])["files"] > 0


@pytest.mark.parametrize("seed", range(20))
def test_oversized_records_are_dropped_wherever_blocks_end(seed):
    generator = random.Random(seed)
    records = [b"a" * generator.randrange(1, 60) for _ in range(12)]
    stream, size = b"".join(b"MARKER" + record for record in records), 1 + seed
    blocks = (stream[at : at + size] for at in range(0, len(stream), size))
    assert list(diff_tree._split_stream(blocks, b"MARKER", 20)) == [
        r if len(r) <= 20 else None for r in records
    ]


def test_a_merges_edit_one_line_after_a_deletion_is_placed_exactly(repo):
    base = repo.commit("Start", {"a.py": "gone\nkept\nlast\n"})
    side = repo.commit("Nothing")
    repo.commit("Edit", {"a.py": "kept\nnew\nlast\n"})
    merge = repo.git("commit-tree", "-p", side, "-p", base, "-m", "Merge", "HEAD^{tree}")
    with find_repository(repo.path).objects([".py"]) as objects:
        commit = committed.make_diffs(objects, [merge])[merge]
    assert [hunk.new_start for hunk in commit.patch().edits[0].hunks if hunk.new_count] == [1]
