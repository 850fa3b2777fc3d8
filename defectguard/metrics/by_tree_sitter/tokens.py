"""The tokens of a parsed text. The tree says where strings and comments are, and one pattern cuts the rest.

That is several times quicker than visiting each leaf of the tree.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cache
from itertools import accumulate, compress, repeat
from operator import attrgetter, ne

from tree_sitter import Node

Span = tuple[int, int]  # in bytes, without its end

_CUT, _SKIP, _STRING = range(3)
_PUNCTUATION = r"[\n(){}\[\],;]"  # the commonest tokens, so they are tried first
_OTHER_TOKENS = r"\d\w*+(?:\.\d\w*+)?|[=!]==|[-+*/%^&|<>=!:]=|[-=]>|::|&&|\|\||\+\+|--|\?[?.]|\.\.\.?|."
_QUOTED = re.compile(r"""[A-Za-z]{0,2}["']""")

span_of = attrgetter("start_byte", "end_byte")


@cache
def _token_pattern(name_pattern: str) -> re.Pattern[str]:
    return re.compile(rf"[ \t]*+({_PUNCTUATION}|{name_pattern}|{_OTHER_TOKENS})")


def literal_spans(strings: list[Node], holes: list[Node]) -> list[Span]:
    """The parts of the strings that are not code."""
    spans: list[Span] = sorted(map(span_of, strings))
    starts = [start for start, _ in spans]
    for start, end in sorted(map(span_of, holes), reverse=True):
        index = bisect_left(starts, start) - 1
        while index >= 0 and spans[index][1] < end:
            index -= 1
        if index >= 0:
            spans.append((end, spans[index][1]))
            spans[index] = starts[index], start
    return spans


def tokenise(
    content: bytes, name_pattern: str, literals: Iterable[Span], skipped: Iterable[Span], cuts: list[int]
) -> tuple[list[str], list[int], list[int]]:
    """The tokens, how many start on each line, and how many come before each of the sorted `cuts`."""
    marks = [(start, _STRING, end) for start, end in literals]
    marks += [(start, _SKIP, end) for start, end in skipped]
    marks += zip(cuts, repeat(_CUT), cuts)
    marks.sort()
    find = _token_pattern(name_pattern).findall
    tokens: list[str] = []  # with one for each line end
    before_cuts = []
    position = 0
    for start, kind, end in marks:
        if start > position:
            tokens += find(content[position:start].rstrip(b" \t").decode(errors="ignore"))
            position = start
        if kind == _CUT:
            before_cuts.append(len(tokens))
        elif end > position:
            if kind == _STRING:
                text = content[position:end].decode(errors="ignore")
                if _QUOTED.match(text):
                    tokens.append(text)
                elif code := text.lstrip():
                    margin = len(text) - len(code)
                    tokens += "\n" * text.count("\n", 0, margin)
                    tokens.append('"' + code)  # the quote marks it as a literal
                    text = code
                if "\n" in text:
                    tokens += "\n" * text.count("\n")
            else:
                tokens += "\n" * content.count(b"\n", position, end)
            position = end
    tokens += find(content[position:].decode(errors="ignore"))
    is_code = bytes(map(ne, tokens, repeat("\n")))
    between_cuts = map(is_code.count, repeat(1), [0, *before_cuts], before_cuts)
    return (
        list(compress(tokens, is_code)),
        list(map(len, is_code.split(b"\0")[:-1])),
        list(accumulate(between_cuts)),
    )
