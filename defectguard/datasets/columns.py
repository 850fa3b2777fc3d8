"""Which column of a public defect table means which of our metrics."""

import re
from collections.abc import Sequence

from defectguard.datasets.features import FEATURES

# Column -> our metric. Where two columns stand for one metric, the first is preferred.
AEEEM = {
    "ck_oo_numberOfLinesOfCode": "code_lines",
    "ck_oo_wmc": "function_cyclomatic",
    "ck_oo_numberOfMethods": "functions",
    "ck_oo_rfc": "distinct_operands",  # both count the different names that the code defines or uses
}
RELINK = {
    "CountLine": "lines",
    "CountLineCode": "code_lines",
    "CountLineComment": "comment_lines",
    "CountLineBlank": "blank_lines",
    "SumCyclomaticStrict": "function_cyclomatic",
    "SumCyclomatic": "function_cyclomatic",
    "MaxCyclomaticStrict": "max_cyclomatic",
    "MaxCyclomatic": "max_cyclomatic",
    "AvgCyclomaticStrict": "mean_cyclomatic",
    "AvgCyclomatic": "mean_cyclomatic",
    "AvgLine": "mean_function_lines",
    "AvgLineCode": "mean_function_code_lines",
    "AvgLineComment": "mean_function_comment_lines",
    "RatioCommentToCode": "comment_ratio",
}
_HALSTEAD = {f"halstead_{name}": f"halstead_{name}" for name in ("length", "volume", "difficulty", "effort")}
SOFTLAB = {
    "total_loc": "lines",
    "executable_loc": "code_lines",
    "comment_loc": "comment_lines",
    "blank_loc": "blank_lines",
    "cyclomatic_complexity": "cyclomatic",
    "call_pairs": "calls",
    "formal_parameters": "parameters",
    "unique_operators": "distinct_operators",
    "unique_operands": "distinct_operands",
    "total_operators": "total_operators",
    "total_operands": "total_operands",
    "halstead_vocabulary": "halstead_vocabulary",
    **_HALSTEAD,
}
# ckjm gives every method the weight 1, so its wmc is a count of methods.
JURECZKO = {
    "loc": "code_lines",
    "wmc": "functions",
    "rfc": "distinct_operands",
    "max_cc": "max_cyclomatic",
    "avg_cc": "mean_cyclomatic",
    "amc": "mean_function_code_lines",
}
NASA_MDP = {
    "NUMBER_OF_LINES": "lines",
    "LOC_EXECUTABLE": "code_lines",
    "LOC_TOTAL": "code_lines",
    "LOC_COMMENTS": "comment_lines",
    "LOC_BLANK": "blank_lines",
    "CYCLOMATIC_COMPLEXITY": "cyclomatic",
    "CALL_PAIRS": "calls",
    "PARAMETER_COUNT": "parameters",
    "NUM_UNIQUE_OPERATORS": "distinct_operators",
    "NUM_UNIQUE_OPERANDS": "distinct_operands",
    "NUM_OPERATORS": "total_operators",
    "NUM_OPERANDS": "total_operands",
    **_HALSTEAD,
}
NASA_PROMISE = {
    "loc": "code_lines",
    "lOComment": "comment_lines",
    "lOBlank": "blank_lines",
    "v(g)": "cyclomatic",
    "uniq_Op": "distinct_operators",
    "uniq_Opnd": "distinct_operands",
    "total_Op": "total_operators",
    "total_Opnd": "total_operands",
    "n": "halstead_length",
    "v": "halstead_volume",
    "d": "halstead_difficulty",
    "e": "halstead_effort",
}
_IDENTIFIER = re.compile(
    r"(|unnamed|id|index|row|no|nr|number|key|name|version|release|revision|project|module|file|path|year|date)"
    r"(id|name|no|number)?\d*"
)
_OWN = {name: name for name in FEATURES}
_AEEEM_UNPREFIXED = {column.removeprefix("ck_oo_"): metric for column, metric in AEEEM.items()}
_NAMINGS = (AEEEM, RELINK, SOFTLAB, JURECZKO, _AEEEM_UNPREFIXED, NASA_MDP, NASA_PROMISE)
_DEFECT = "(bugs?|buggy|defects?|defective|faults?|faulty)"
# The names of a label proper, then of what is derived from one, such as majorBugs or ERROR_DENSITY.
_LABEL = re.compile(
    f"(is|has|num|n|numberof|numof|real)?{_DEFECT}(count|prone|label)?|class|label|target|problems|errorcount"
)
_RELATED = re.compile(f".*(?<!de){_DEFECT}(count|density|rate|label)?|errordensity")
_ESTIMATES = ("halsteadbugs",)


def plain(name: str) -> str:
    """A column name without its case, spaces and punctuation."""
    return "".join(filter(str.isalnum, name.casefold()))


def preview(columns: Sequence[str], most: int = 6) -> str:
    """A few names for a one-line message, with control characters escaped."""
    return ", ".join(repr(name[:40]) for name in columns[:most]) + (", ..." if len(columns) > most else "")


def match_columns(columns: Sequence[str]) -> dict[str, str]:
    """Our metric -> its column. A table follows one naming, since `wmc` differs from one to another."""
    present = {plain(column): column for column in columns}

    def match(naming: dict[str, str]) -> dict[str, str]:
        return {
            metric: present[plain(name)]
            for name, metric in reversed(naming.items())
            if plain(name) in present
        }

    # Single letters are Halstead measures only beside PROMISE's other Halstead columns.
    namings = [naming for naming in _NAMINGS if naming is not NASA_PROMISE or {"vg", "uniqop"} & set(present)]
    found = match(_OWN) | max(map(match, namings), key=len)
    return {metric: found[metric] for metric in FEATURES if metric in found}


def is_identifier(column: str) -> bool:
    """Row numbers, names and versions. They can be numeric, and in a sorted table they leak the label."""
    return bool(_IDENTIFIER.fullmatch(plain(column)) or re.search(r"(?i:[\W_]id)$|[a-z]I[dD]$", column))


def is_label(header: str) -> bool:
    name = plain(header)
    return name not in _ESTIMATES and bool(_LABEL.fullmatch(name) or _RELATED.fullmatch(name))


def is_label_proper(header: str) -> bool:
    return bool(_LABEL.fullmatch(plain(header)))
