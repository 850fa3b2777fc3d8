"""Which tokens are operators, operands and calls."""

import keyword
import re
from collections.abc import Iterable
from functools import cache, lru_cache

_BRANCHES = "if else for while break continue return"
_C = """do switch case default goto auto char const double enum extern float inline int long register short
    signed sizeof static struct typedef union unsigned void volatile bool"""
_CLASSES = "class new try catch throw public private protected"
_CPP = f"""{_C} {_CLASSES} alignof co_await co_return co_yield const_cast constexpr decltype delete
    dynamic_cast explicit final friend mutable namespace noexcept operator override reinterpret_cast
    static_assert static_cast template typeid typename using virtual and or not"""
_JAVA = f"""{_CLASSES} abstract assert boolean byte case char default do double enum extends final finally
    float implements import instanceof int interface long native package short static switch synchronized
    throws transient var void volatile yield"""
_JAVASCRIPT = f"""{_CLASSES} abstract as async await case const declare default delete do enum export extends
    finally function implements import in instanceof interface keyof let of readonly satisfies static switch
    typeof var void yield"""

# By a reading's language. Literals (true, null, this) are operands.
_KEYWORDS = {
    "cpp": _CPP,
    "objectivec": _CPP,
    "java": _JAVA,
    "groovy": f"{_JAVA} def in as",
    "dart": f"{_JAVA} as async await const in is late required rethrow with",
    "csharp": f"""{_C} {_CLASSES} abstract as async await byte checked decimal delegate event finally fixed
        foreach in interface internal is lock nameof namespace object operator out override params partial
        readonly ref sealed string typeof uint ulong unchecked unsafe using var virtual when where yield""",
    "javascript": _JAVASCRIPT,
    "python": " ".join(word for word in keyword.kwlist if word.islower()),
    "go": """case chan const default defer fallthrough func go goto import interface map package range
        select struct switch type var""",
    "rust": """as async await const dyn enum extern fn impl in let loop match mod move mut pub ref static
        struct trait type unsafe use where""",
    "ruby": """alias and begin case class def do elsif end ensure in module next not or redo rescue retry
        then undef unless until when yield""",
    "php": f"{_JAVA} and as const echo elseif fn foreach function match namespace or trait use",
    "kotlin": f"{_JAVA} as companion fun in internal is object open override suspend val when",
    "scala": f"{_JAVA} def given implicit lazy match object override sealed then trait type val with",
    "swift": f"""{_CLASSES} as async await case default defer do enum extension func guard import in is let
        override protocol repeat static struct switch throws var where""",
    "lua": "and do elseif end function goto in local not or repeat then until",
    "perl": "and do elsif eq foreach last local my ne next not or our package sub unless until use",
}
_OTHER_KEYWORDS = """and begin call case catch const declare do elif elseif elsif end fn fun func function in
    is let loop match module not of or procedure repeat select subroutine switch then try until var when
    with"""
_CASE_INSENSITIVE = frozenset({"fortran", "plsql", "cobol", "st"})

# A pair of brackets is one operator, counted where it opens.
_UNCOUNTED = frozenset({")", "]", "}", "\\", "\\\n"})
_OPERAND = re.compile(r"""[$@#:.~]*[\w"'`]|/.+/""", re.S)
_NAME = re.compile(r"""[$@#]?[^\W\d](?!\w?["'])""")


@cache
def _keywords(language: str) -> frozenset[str]:
    words = f"{_BRANCHES} #include {_KEYWORDS.get(language, _OTHER_KEYWORDS)}"
    if language in _CASE_INSENSITIVE:
        words = f"{words} {words.upper()} {words.title()}"
    return frozenset(words.split())


@lru_cache(maxsize=4096)
def is_name(token: str, language: str) -> bool:
    return token not in _keywords(language) and _NAME.match(token) is not None


class Vocabulary:
    """The distinct tokens of one file by kind, so that each is classified once."""

    def __init__(self, tokens: Iterable[str], language: str) -> None:
        counted = set(filter(str.strip, set(tokens) - _UNCOUNTED))
        others = counted - _keywords(language)
        # Most are identifiers, and this is quicker than the pattern.
        self.operands = set(filter(str.isidentifier, others))
        self.operands.update(filter(_OPERAND.match, others - self.operands))
        self.operators = counted - self.operands

    @property
    def names(self) -> set[str]:
        return set(filter(_NAME.match, self.operands))
