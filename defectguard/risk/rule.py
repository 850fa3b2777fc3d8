"""How a kind of finding is described to code hosts and editors."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rule:
    id: str  # hosts track alerts by it, so it never changes
    title: str
    description: str
    help: str
