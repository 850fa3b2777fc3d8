"""The branches that a change did not write, but carried from one function into another."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from defectguard.risk.changes.likeness import PhraseIndex, Phrases, shares_in_common
from defectguard.risk.changes.sides import Place, Side
from defectguard.risk.changes.thresholds import RISKY, WORSE

# Of what one function lost or of what the other gained. Unrelated functions share a few idioms too.
_RELATED_SHARE = 0.4


def carried_branches(
    old: Side, new: Side, before: Mapping[Place, Place], edited: Iterable[Place]
) -> Counter[Place]:
    """For the edited functions. Each branch that another function lost is credited once."""
    after = {was: now for now, was in before.items()}
    losses = {
        was: old.complexity(was) - (new.complexity(after[was]) if was in after else 1)
        for was in old.functions
    }
    growths = {
        now: new.complexity(now) - (old.complexity(before[now]) if now in before else 1) for now in edited
    }
    lost, unexplained = +Counter(losses), +Counter(growths)
    suspects = [
        now for now, growth in unexplained.items() if growth >= WORSE and new.complexity(now) >= RISKY
    ]
    carried: Counter[Place] = Counter()
    if not (suspects and lost):
        return carried

    def credit(now: Place, was: Place, most: int) -> None:
        branches = min(most, unexplained[now], lost[was])
        carried[now] += branches
        unexplained[now] -= branches
        lost[was] -= branches

    departed = {was: _phrases(old, was) - _phrases(new, after.get(was)) for was in lost}
    index, unclaimed = PhraseIndex(departed), dict(departed)
    for now in suspects:
        arrived = _phrases(new, now) - _phrases(old, before.get(now))
        claimed = Phrases()
        for was in index.likeliest(arrived):
            if max(shares_in_common(arrived, departed[was])) >= _RELATED_SHARE:
                shared = (arrived - claimed) & unclaimed[was]
                unclaimed[was] = unclaimed[was] - shared
                claimed += shared
                credit(now, was, new.content(now).decisions_within(claimed) - carried[now])

    # Code is often reworded as it is extracted. The call that stands in its place shows where it went.
    callers = _mentions(new, [after[was] for was in lost if was in after])
    for now in sorted(unexplained, key=new.complexity):
        for caller in callers.get(re.split(r"\W", new.functions[now].name)[-1], ()):
            credit(now, before[caller], unexplained[now])
    return carried


def _phrases(side: Side, place: Place | None) -> Phrases:
    return side.content(place).phrases if place else Phrases()


def _mentions(side: Side, places: Iterable[Place]) -> dict[str, list[Place]]:
    """For each token, which of these functions hold it."""
    mentions: dict[str, list[Place]] = defaultdict(list)
    for place in places:
        for token in set(side.texts[place.edit].tokens(place.function)):
            mentions[token].append(place)
    return mentions
