"""Which changes count, and which of those are fixes."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass

from msgspec import Struct

from defectguard.patterns import TimedPattern
from defectguard.repo.changes.patches import Diff, Footprint
from defectguard.repo.history import messages
from defectguard.repo.history.landings import Landing, read_merge
from defectguard.repo.history.messages import Message, Shape
from defectguard.repo.trees import Tree
from defectguard.text import decode

BULK_FILES = 100
WIDEST_FIX = 10  # a "fix" of more product files is a sweep
_LONGEST_SUBJECT = 300
_TELLING_WORDS = 4  # a shorter subject, such as "Fix crash", recurs by chance


class Change(Struct, frozen=True, array_like=True, gc=False):
    """What landed as one: a commit, or a pull request under the id of its merge."""

    id: str
    base: str | None  # its first parent
    comparison: str
    time: int
    author: str  # "name <email>"
    subject: str
    counts: bool  # not a bot's, bulk, listed in .git-blame-ignore-revs or the merge of a long-lived branch
    fix: str | None  # why it counts as a fix
    breadth: int  # the product files whose logic it changed
    with_tests: bool
    side: str = ""  # as for a Landing
    marks: tuple[int, ...] = ()  # a cherry-pick or backport shares one with its original


@dataclass(frozen=True)
class Rules:
    key: str  # names all that the verdicts depend on, for caches
    fix_patterns: Sequence[TimedPattern]
    not_fix_patterns: Sequence[TimedPattern]
    ignored: Set[str]
    kinds: Callable[[Iterable[str]], Mapping[str, str | None]]  # why each path is no product code
    hand_written: Callable[[Sequence[Footprint]], list[Footprint]]  # to judge by their contents

    def judge(self, landing: Landing, diff: Diff, kinds: Mapping[str, str | None]) -> Change:
        commit, message = landing.commit, _message(landing)
        author = landing.members[0].author if landing.members else commit.author
        footprints = [each for each in (diff.literal or diff).footprints if each.churn]
        product = [each for each in footprints if kinds[each.path] is None]
        with_tests = any(kinds[each.path] == "test" for each in footprints)
        is_mere_merge = len(commit.parents) > 1 and not landing.members
        counts = not (is_mere_merge or commit.id in self.ignored or messages.is_bot(author))
        fix = self._evidence(message, _shape(product, with_tests)) if counts and product else None
        most = WIDEST_FIX if fix else BULK_FILES
        if counts and len(product) > most and len(self.hand_written(product[: most + 1])) <= most:
            product = self.hand_written(product)
        if not 0 < len(product) <= WIDEST_FIX:
            fix = None
        subject = message.subject or (message.subjects[0] if message.subjects else commit.subject)
        if subject.startswith(("Backport pull request #", "Merge pull request #")):  # a cherry-picked merge
            subject = read_merge(commit).title or subject
        return Change(
            id=commit.id,
            base=next(iter(commit.parents), None),
            comparison=landing.comparison,
            time=landing.time,
            author=author,
            subject=subject[:_LONGEST_SUBJECT],
            counts=counts and len(product) <= BULK_FILES,
            fix=fix,
            breadth=len(product),
            with_tests=with_tests,
            side=landing.side,
            marks=tuple(map(_number, _marks(landing, diff, subject if fix else ""))) if product else (),
        )

    def _evidence(self, message: Message, shape: Shape) -> str | None:
        if self.fix_patterns or self.not_fix_patterns:
            text = f"{message.subject[:_LONGEST_SUBJECT]}\n{messages.trailers(message.body)}"
            if any(pattern.search(text) for pattern in self.not_fix_patterns):
                return None
            if found := next(filter(None, (pattern.search(text) for pattern in self.fix_patterns)), None):
                return f'"{found[0]}" matches fix-patterns'
        return messages.fix_evidence(message, shape)


def as_counted(change: Change, diff: Diff) -> Diff:
    """A fix that only reorders lines or changes punctuation has changed logic all the same."""
    return diff.literal if change.fix and diff.literal else diff


def ignored_revisions(tree: Tree) -> set[str]:
    [content] = tree.read([".git-blame-ignore-revs"])
    return {line.partition("#")[0].strip().lower() for line in decode(content or b"").splitlines()}


def _message(landing: Landing) -> Message:
    commit = landing.commit
    if not landing.members:
        return Message(commit.subject, commit.body)
    merge, own = read_merge(commit), [each for each in landing.members if len(each.parents) == 1]
    body = commit.body.removeprefix(merge.title)
    if len(own) == 1:
        body += f"\n\n{own[0].body}"
    return Message(merge.title, body.strip(), merge.branch, [each.subject for each in own])


def _shape(product: Sequence[Footprint], with_tests: bool) -> Shape:
    added, deleted = sum(each.added for each in product), sum(each.deleted for each in product)
    return Shape(len(product), sum(not each.old_blob for each in product), added, deleted, with_tests)


def _marks(landing: Landing, diff: Diff, fix_subject: str) -> Iterator[str]:
    yield diff.fingerprint or landing.commit.id
    for commit in (landing.commit, *landing.members[:WIDEST_FIX]):
        yield commit.id
        if "cherry picked" in commit.body:
            yield from re.findall(r"cherry picked from commit ([0-9a-f]+)", commit.body)
    words = re.sub(r"^\[[^\]]*\]|\((?:#\d+|[Bb]ackport[^)]*)\)", "", fix_subject).split()
    if len(words) >= _TELLING_WORDS:
        yield " ".join(words)


def _number(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest())
