import pytest

from defectguard.repo.history.messages import Message, fix_evidence, is_bot


def evidence_of(text):
    subject, _, body = text.partition("\n")
    return fix_evidence(Message(subject, body))


@pytest.mark.parametrize(
    ("message", "evidence"),
    [
        ("fix(parser)!: reject empty input", 'commit type "fix"'),
        ("BUG: keep the dtype", 'commit type "BUG"'),
        ("Fixed #123 -- Made the cache thread-safe", '"Fixed #123" in the subject'),
        ("url: fix port parsing", '"fix" in the subject'),
        ("Fix comment parsing", '"Fix" in the subject'),
        ("Fix crash in test discovery", '"Fix" in the subject'),
        ("Fix rounding and add tests", '"Fix" in the subject'),
        ("Fix escaping in comments", '"Fix" in the subject'),
        ("Fix crash when parsing docstrings", '"Fix" in the subject'),
        ("Plug a memory leak", '"leak" in the subject'),
        ("Keep the order of keys\n\nFixes #42", '"Fixes #42" in the message'),
        ("Check the length\n\nFixes: 1a2b3c4d5e6f", '"Fixes: 1a2b3c4d5e6f" in the message'),
        ("Handle empty input\n\nCloses #7", '"Closes #7" with "Handle"'),
        ("LANG-1234: split returns wrong offsets", '"LANG-1234" with "wrong"'),
        ('Revert "Cache the results"', "a revert"),
    ],
)
def test_fixes_show_their_evidence(message, evidence):
    assert evidence_of(message) == evidence


@pytest.mark.parametrize(
    "message",
    [
        "Fix typo in parser",
        "Fix basepath option documentation",
        "Fix race condition in tests (#12)",
        "Fix deadlock in flaky test of the pool",
        "build,test: fix distcheck errors",
        "Create bug-report.yaml",
        "fix(docs): broken link",
        "docs: fix the example",
        "ci: fix the cache key",
        "Fix CI",
        "Fix failing tests on Windows",
        "fix compiler warning",
        "Fix the build",
        "Lint fixes",
        "feat: add retries\n\nFixes #12",
        "Add retries\n\nFixes #12",
        "Fixed #123 -- Added a setting",
        "Use a table\n\nCloses #9",
        "LANG-99: use streams",
        "Handle UTF-8 input",
        "Move the fixture and its prefix",
        "Use a fixed-size buffer",
        "More debug output",
        "fixup! Cache the results",
        'Revert "docs: new theme"',
        'Revert "Revert "Cache the results""',
        "",
    ],
)
def test_other_commits_are_not_fixes(message):
    assert evidence_of(message) is None


def test_bots():
    assert is_bot("dependabot[bot] <1@example.com>")
    assert not is_bot("Kim Talbot <k@example.com>")
