"""One subject line taken apart: the labels before it, and what the rest says."""

import re
from itertools import takewhile
from typing import NamedTuple

from defectguard.repo.history import lexicon

LONGEST_LINE = 300  # keeps matching quick on messages that hold pasted data
TRACKER_KEY = r"(?-i:\b(?!UTF|UCS|SHA|AES|ISO|RFC|PEP|CVE|HTTP)(?:[A-Z][A-Z0-9]+|gh|bpo)-\d+\b)"
TICKET = rf"(?:[\w./-]*#\d+|https?://\S+/(?:issues|browse)/\S+|{TRACKER_KEY})"
FIXES_TICKET = rf"(?i)\bfix(?:e[sd])?:? +{TICKET}"
_ASIDES = "doc docs test tests tst ci deps lint typo examples"
_TYPES = {
    "fix": "fix fixes fixed bugfix hotfix bug 🐛 :bug: 🚑 :ambulance: 🩹 :adhesive_bandage: 🔒 :lock:",
    "feature": "feat feature features enh enhancement ✨ :sparkles: 🎉 :tada:",
    "rework": "refactor perf chore cleanup maint mnt cln release ♻ :recycle: ⚡ :zap: 🔥 :fire: 🚚 :truck:",
    "upkeep": f"{_ASIDES} build style sty typ typing testing documentation 📝 :memo: 💡 :bulb: ✏ :pencil2:"
    " 🎨 :art: 🚨 :rotating_light: 💚 :green_heart: 👷 :construction_worker: ✅ :white_check_mark:",
    "revert": "revert ⏪ :rewind:",
}
_KIND_OF_TYPE = {name: kind for kind, names in _TYPES.items() for name in names.split()}
_LABEL = (
    rf"(?i)(?:\[?(?:fix +|fixe[sd]:? +)?(?:#\d+|{TRACKER_KEY})\]?(?: --(?= ))?"
    r"|\[(?P<tag>[^\]]*)\]"
    r"|(?P<emoji>:\w+:|[^\w -~])"
    r"|(?P<area>[\w./-]+(?:, ?[\w./-]+)*) ?(?:\((?P<scope>[^)]*)\))?!?:(?!:))"
    r"[,:]? *(?:- )?"
)
_WARNING_FLAG = r"(?<!\w)-W[a-z]{3}"
_CLAUSE_END = r"[,;&]|\. | and | also "
_LINKS = frozenset(
    {"in", "on", "at", "for", "of", "with", "when", "if", "after", "during", "from", "to", "by", "that"}
)
_FILLERS = frozenset(
    {"a", "an", "the", "some", "more", "few", "up", "minor", "small", "code", "again"}
    | {"error", "errors", "issue", "issues", "failure", "failures", "problem", "problems"}
)


class Subject(NamedTuple):
    line: str
    type: str  # as written, if it is a conventional one: "fix" of "fix(cli):", "BUG" of "[BUG]", a gitmoji
    scope: str
    text: str  # what follows the labels
    words: list[str]

    @property
    def kind(self) -> str | None:
        return _KIND_OF_TYPE.get(self.type.lower())

    def undone(self) -> "Subject | None":
        """The subject that this one reverts."""
        revert = re.match(r'(?i)revert(?:s|ed)?\b *(")?', self.text)
        # After a type, as in "feat: revert button", it may be a word of the product.
        if revert and (revert[1] or self.kind not in ("feature", "fix")):
            return read_subject(self.text[revert.end() :])
        return read_subject(self.text) if self.kind == "revert" else None


def read_subject(line: str) -> Subject:
    line = line.strip()[:LONGEST_LINE]
    text, written, scope = line, "", ""
    # A written type is the last label, and overrules a gitmoji.
    while label := re.match(_LABEL, text):
        text = text[label.end() :]
        name = re.split("[,/]", label["tag"] or label["emoji"] or label["area"] or "")[0]
        if name.lower() in _KIND_OF_TYPE:
            written, scope = name, (label["scope"] or "").lower()
            if name.isalpha() and not label["tag"]:
                break
        elif label["tag"] and lexicon.UPKEEP.at([name.lower()]):
            scope = "lint"
    # Features close tickets too, so "fixes #12" does not say "fix".
    text = re.sub(FIXES_TICKET, "", text).strip()
    return Subject(line, written, scope, text, lexicon.words_of(text))


def is_upkeep(subject: Subject) -> bool:
    """Whether what it mends is no behaviour of the product, but tests, docs, the build or lint."""
    if subject.kind == "upkeep" or re.search(_WARNING_FLAG, subject.text):
        return True
    first, *others = map(lexicon.words_of, re.split(_CLAUSE_END, subject.text))
    # These scopes are also products' own words, as in a test runner.
    if subject.scope in _ASIDES.split() and not lexicon.trouble(first):
        return True
    repairs = (words for words in others if lexicon.fixing_word(words) or lexicon.FAILURE.within(words))
    return _mends_upkeep(first) and all(map(_mends_upkeep, repairs))


def _mends_upkeep(clause: list[str]) -> bool:
    if "in" in clause[-4:-1] and clause[-1] in ("test", "tests", "doc", "docs", "documentation"):
        return True
    if upkeep := lexicon.UPKEEP.within(clause):
        # Beside a symptom, it is a word of the product, as in a tool for changelogs.
        trouble = lexicon.trouble(clause)
        return not trouble or trouble in (*upkeep.split(), "broken", "failing") or upkeep == "flaky"
    named = list(takewhile(lambda word: word not in _LINKS, clause))
    thing = [word for word in named if word not in _FILLERS and not lexicon.FIXING.at([word])]
    if len(thing) == 1 and lexicon.UPKEEP_ALONE.at(thing):
        return True
    # With another verb, a longer clause tells of the product: "fix: discover nested tests".
    if len(thing) > 2 and not (lexicon.fixing_word(named) or lexicon.FEATURE_VERB.at(named)):
        return False
    if lexicon.FAILURE.within(thing):
        return False
    return any(lexicon.UPKEEP_OBJECT.at(end) == " ".join(end) for end in (thing[-1:], thing[-2:]))
