"""Recognising the same code after it was moved, reformatted, renamed or made a method.

Code is compared by its phrases: runs of a few tokens, without what such edits change.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping
from typing import Generic, NamedTuple, TypeVar

from defectguard.risk.changes.source_text import SourceText

Key = TypeVar("Key", bound=Hashable)
Phrase = tuple[str, ...]
Phrases = Counter[Phrase]

# With its variables blanked out, a phrase must be longer to say as much.
_NAMED_LENGTH, _BLANKED_LENGTH = 4, 7
_PUNCTUATION = frozenset("(){},;:\\")
_MEMBER_OF = frozenset({".", "?.", "->", "::"})
_OWN_OBJECT = frozenset({"self", "this", "$this", "cls", "Self"})
_MOST_HOLDERS = 50  # of one phrase, so that a huge change is not compared all against all
_MOST_CANDIDATES = 20


class _Word(NamedTuple):
    line: int
    named: str
    blanked: str


class Content:
    """What one function says."""

    def __init__(self, text: SourceText, function: int) -> None:
        self._decisions = text.outline.line_decisions
        words = list(_words(text, function))
        self._lines = [word.line for word in words]
        self._starts = [
            *_phrases([word.named for word in words], _NAMED_LENGTH),
            *_phrases([word.blanked for word in words], _BLANKED_LENGTH),
        ]
        self.phrases = Phrases(phrase for _, phrase in self._starts)

    def decisions_within(self, phrases: Phrases) -> int:
        """Those on lines that are mostly made of these phrases."""
        left = phrases.copy()
        covered: set[int] = set()
        for start, phrase in self._starts:
            if left[phrase] > 0:
                left[phrase] -= 1
                covered.update(range(start, start + len(phrase)))
        words = Counter(self._lines)
        known = Counter(self._lines[word] for word in covered)
        return sum(self._decisions[line] for line, count in known.items() if 2 * count > words[line])


def shares_in_common(one: Phrases, other: Phrases) -> list[float]:
    """How much of each is in the other, with names or without, whichever is more."""
    shared: Counter[int] = Counter()
    for phrase in one.keys() & other.keys():
        shared[len(phrase)] += min(one[phrase], other[phrase])
    totals = (Counter(map(len, phrases.elements())) for phrases in (one, other))
    return [max((shared[length] / total[length] for length in shared), default=0.0) for total in totals]


class PhraseIndex(Generic[Key]):
    def __init__(self, phrases: Mapping[Key, Phrases]) -> None:
        self._holders: dict[Phrase, list[Key]] = defaultdict(list)
        for key, some in phrases.items():
            for phrase in some:
                if len(self._holders[phrase]) < _MOST_HOLDERS:
                    self._holders[phrase].append(key)

    def likeliest(self, phrases: Phrases) -> list[Key]:
        """Those that share the most phrases first."""
        shared = Counter(key for phrase in phrases for key in self._holders.get(phrase, ()))
        return [key for key, _ in shared.most_common(_MOST_CANDIDATES)]


def _phrases(words: list[str], length: int) -> Iterator[tuple[int, Phrase]]:
    return enumerate(zip(*(words[skip:] for skip in range(length)), strict=False))


def _words(text: SourceText, function: int) -> Iterator[_Word]:
    """Of `a.b.c`, only `c` is left: what holds a member changes when code moves."""
    lines = text.own_lines(function) or [text.functions[function].start_line - 1]  # which it shares
    tokens = [(line, token) for line in lines for token in text.tokens_in([line]) if token.strip()]
    padded = ["", "", *(token for _, token in tokens), ""]
    for (line, token), holder, previous, following in zip(
        tokens, padded, padded[1:], padded[3:], strict=False
    ):
        if token in _PUNCTUATION or token in _MEMBER_OF:
            continue
        is_name = token in text.names
        if following in _MEMBER_OF and (is_name or token in _OWN_OBJECT):
            continue
        is_member = previous in _MEMBER_OF and holder not in _OWN_OBJECT
        is_variable = is_name and not is_member and following != "("
        named = token.replace("'", '"').lstrip("@$")
        yield _Word(line, named, "" if is_variable else named)
