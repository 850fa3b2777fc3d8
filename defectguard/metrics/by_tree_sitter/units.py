"""One sweep over a file's functions and control structures, from the outside in."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import accumulate, repeat
from operator import add, itemgetter

from msgspec import Struct
from tree_sitter import Node

from defectguard.metrics.by_tree_sitter.names import Name, count_parameters, name_by_use, name_of
from defectguard.metrics.by_tree_sitter.parsing import Roles
from defectguard.metrics.by_tree_sitter.tokens import Span
from defectguard.metrics.limits import check_nesting
from defectguard.metrics.reading import Flow, Unit
from defectguard.metrics.records import ANONYMOUS
from defectguard.metrics.top_level import FEWEST_DECISIONS

# Where two cover the same text, the earlier is the outer.
_BLOCK, _SCOPE, _FUNCTION, _CLOSURE, _STRUCTURE = range(5)

_ROUTE = re.compile(r"/[\w/:{}<>*.?-]*")


class Lines:
    """From a byte to its line."""

    def __init__(self, content: bytes) -> None:
        self.starts = list(accumulate(map(add, map(len, content.split(b"\n")), repeat(1)), initial=0))

    def at(self, byte: int) -> int:
        return bisect_right(self.starts, byte)


class _Frame(Struct, frozen=True):
    end: int
    unit: Unit | None
    depth: int  # of the structures that are open in the unit
    prefix: str  # of the names in it
    in_function: bool  # and not just in a closure or block


class Sweep:
    """Finds the units, the byte at which each takes over, and what their structures cost."""

    def __init__(self, content: bytes, separator: str, comments: list[Span], decisions: list[int]) -> None:
        self.lines = Lines(content)
        self.units: list[Unit] = []
        self.outside: defaultdict[int, Flow] = defaultdict(Flow)
        self.cuts = [0]
        self.owners: list[Unit | None] = [None]  # from each cut to the next
        self._content, self._separator, self._decisions = content, separator, decisions
        self._comment_starts = {end: start for start, end in comments}

    def run(self, roles: Roles, structures: list[Span]) -> None:
        events: list[tuple[int, int, int, Node | None, Name | None]]
        events = [(start, -end, _STRUCTURE, None, None) for start, end in structures]
        for function in roles["function"]:
            name = name_of(function, self._content)
            start = name.own_from if name else function.start_byte
            events.append((start, -function.end_byte, _FUNCTION, function, name))
        for role, kind in (("scope", _SCOPE), ("closure", _CLOSURE), ("block", _BLOCK)):
            events += [(node.start_byte, -node.end_byte, kind, node, None) for node in roles[role]]
        events.sort(key=itemgetter(0, 1, 2))
        frame = _Frame(len(self._content) + 1, None, 0, "", False)
        outer: list[_Frame] = []
        for start, end, kind, node, name in events:
            while frame.end <= start:
                frame = self._leave(frame, outer.pop())
            outer.append(frame)
            end = min(-end, frame.end)
            if node is None:
                flow = frame.unit.flow if frame.unit else self.outside[self.lines.at(start)]
                depth = frame.depth + 1
                flow.cognitive += depth
                if depth > flow.nesting:
                    flow.nesting = depth
                    check_nesting(depth)
                frame = _Frame(end, frame.unit, depth, frame.prefix, frame.in_function)
            else:
                check_nesting(len(outer) // 2)
                frame = self._enter(frame, kind, node, name, end)
        while outer:
            frame = self._leave(frame, outer.pop())

    def _leave(self, frame: _Frame, outer: _Frame) -> _Frame:
        if frame.unit is not outer.unit:
            self.cuts.append(frame.end)
            self.owners.append(outer.unit)
        return outer

    def _enter(self, frame: _Frame, kind: int, node: Node, name: Name | None, end: int) -> _Frame:
        if kind == _SCOPE:
            return _Frame(end, frame.unit, frame.depth, self._scope_prefix(frame, node), False)
        if name is None:
            name = self._lambda_name(frame, kind, node)
        if name is None:
            return _Frame(end, frame.unit, frame.depth + (kind == _CLOSURE), frame.prefix, frame.in_function)
        text = name.text if name.callee else name.text and frame.prefix + name.text
        first = self.lines.at(name.at)
        unit = Unit(text or ANONYMOUS, first, max(first, self._last_line(end)), count_parameters(node))
        self.units.append(unit)
        self.cuts.append(name.own_from)
        self.owners.append(unit)
        prefix = f"{text}." if self._separator and text and not name.callee else frame.prefix
        return _Frame(end, unit, 0, prefix, kind == _FUNCTION or not name.callee)

    def _scope_prefix(self, frame: _Frame, node: Node) -> str:
        name = name_of(node, self._content)
        around = frame.prefix if self._separator == "." else ""
        return around + (name.text if name else ANONYMOUS) + self._separator

    def _lambda_name(self, frame: _Frame, kind: int, node: Node) -> Name | None:
        """None if it is part of what holds it."""
        start, end = node.start_byte, node.end_byte
        one_line = self._content.find(b"\n", start, end) < 0
        if kind == _FUNCTION:
            if _is_curried(node):
                return None
            name = name_by_use(node, self._content, top_level=frame.unit is None)
            return Name("", start, start) if one_line and name.callee and frame.unit else name
        if one_line and (frame.unit or not self._branches_much(start, end)):
            return None
        name = name_by_use(node, self._content, top_level=frame.unit is None)
        if frame.in_function:
            return name if _ROUTE.fullmatch(name.label) else None
        if name.label:
            return name
        if frame.unit or frame.depth or (kind == _BLOCK and not self._branches_much(start, end)):
            return None
        return name

    def _branches_much(self, start: int, end: int) -> bool:
        return bisect_left(self._decisions, end) - bisect_left(self._decisions, start) >= FEWEST_DECISIONS

    def _last_line(self, end: int) -> int:
        """Some grammars end a body with the comments and line ends that follow it."""
        while end > 1:
            if end in self._comment_starts:
                end = self._comment_starts[end]
            elif self._content[end - 1] in b" \t\n":
                end -= 1
            else:
                break
        return self.lines.at(end - 1)


def _is_curried(node: Node) -> bool:
    """`f = (a) => (b) => {}` is one function to a reader."""
    return node.type == "arrow_function" and node.parent is not None and node.parent.type == "arrow_function"
