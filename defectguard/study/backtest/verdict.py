"""Did defectguard rank files better than their size does? Yes, no, or cannot tell."""

from defectguard.risk.wording import counted, listed
from defectguard.study.backtest.results import Outcome, Ranking

# With less, the bootstrap's intervals are too narrow to trust.
FEWEST_FILES = 10  # both of fixed files and of the others
FEWEST_COMMITS = 5

_OPENINGS: dict[Outcome, str] = {
    "better": "Yes: defectguard ranked files better than size alone",
    "worse": "No: size alone ranked files better than defectguard",
    "unclear": "Cannot tell: at ranking files, the gap between defectguard and size alone is within noise",
}
_AGAINST_OTHERS: dict[Outcome, str] = {
    "better": "It beat {}.",
    "worse": "It lost to {}.",
    "unclear": "Against {}, the gap is within noise.",
}
_GAPS: dict[Outcome, str] = {"better": "a real lead", "worse": "a real loss", "unclear": "a gap within noise"}


def too_little_evidence(fixed_files: int, files: int, commits: int) -> str | None:
    if min(fixed_files, files - fixed_files) >= FEWEST_FILES and commits >= FEWEST_COMMITS:
        return None
    lacking = "fixes"
    if files < 2 * FEWEST_FILES:
        lacking = "files"
    elif files - fixed_files < FEWEST_FILES:
        lacking = "files without a fix"
    return (
        f"Cannot tell: too few {lacking}. {counted(commits, 'fix commit')} touched {fixed_files:,} of "
        f"{counted(files, 'file')}, and a verdict needs {FEWEST_COMMITS} fix commits, "
        f"{FEWEST_FILES} files that were fixed and {FEWEST_FILES} that were not."
    )


def verdict(rankings: list[Ranking]) -> str:
    ours, size, *others = rankings
    aucs = f"AUC {ours.measures['auc'].value:.2f}, and {size.measures['auc'].value:.2f} for size"
    sentences = [f"{_OPENINGS[size.lead['auc'].outcome]} ({aucs})."]
    for outcome, sentence in _AGAINST_OTHERS.items():
        if names := [other.name for other in others if other.lead["auc"].outcome == outcome]:
            sentences.append(sentence.format(listed(names)))
    sentences.append(
        f"The 20% of the lines that it would have had you read held {ours.measures['recall20'].value:.0%} of "
        f"the fixes, against {size.measures['recall20'].value:.0%} for the biggest files: "
        f"{_GAPS[size.lead['recall20'].outcome]}."
    )
    return " ".join(sentences)
