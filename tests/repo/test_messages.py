import random

import pytest

from defectguard.repo.history.messages import Message, Shape, fix_evidence, is_bot, trailers

SMALL = Shape(files=1, created=0, added=3, deleted=1, tests_changed=True)
LARGE = Shape(files=3, created=1, added=240, deleted=6, tests_changed=True)


def evidence_of(text, shape=None):
    subject, _, body = text.partition("\n")
    return fix_evidence(Message(subject, body), shape)


@pytest.mark.parametrize(
    ("message", "evidence"),
    [
        ("fix(parser)!: reject empty input", 'commit type "fix"'),
        ("BUG: keep the dtype", 'commit type "BUG"'),
        ("🐛 Read empty rows", 'commit type "🐛"'),
        (":bug: Read empty rows", 'commit type ":bug:"'),
        ("Fixed #123 -- Kept empty rows", '"Fixed #123" in the subject'),
        ("url: fix port parsing", '"fix" in the subject'),
        ("Fix UTF-8 decoding", '"Fix" in the subject'),
        ("Plug a memory leak", '"leak" in the subject'),
        ("Drop a use-after-free", '"use-after-free" in the subject'),
        ("Keep the order of keys\n\nFixes #42", '"Fixes #42" in the message and "Keep" in the subject'),
        ("Count bytes\n\nFixes: 1a2b3c4d5e6f", '"Fixes: 1a2b3c4d5e6f" in the message'),
        ("Count bytes\r\n\r\nReported-by: Ada\r\n", '"Reported-by" in the message'),
        ("Handle empty input", '"Handle" and "empty" in the subject'),
        ("LANG-1234: split returns wrong offsets", '"wrong" and "LANG-1234" in the subject'),
        ("Backport pull request #7 from x/1.0\n\nFix season names", '"Fix" in the subject'),
    ],
)
def test_fixes_show_their_evidence(message, evidence):
    assert evidence_of(message) == evidence


@pytest.mark.parametrize(
    "subject",
    [
        "fix(workflow): deadlock when a step is retried",
        "fix(comments): crash when replying to a deleted post",
        "fix(license): null pointer on an expired key",
        "fix(warning): handle errors in warn handler",
        "fix(build): inline small images",
        "fix(test): wrong exit code for skipped files",
        "fix: apply number formatting to totals",
        "fix: discover nested tests",
        "fix: merge tags of both parents",
        "fix: rename fails across drives",
        "fix(cli): wrong exit code in CI mode",
        "Fix date formatting",
        "fix: changelog entries come in the wrong order",
        "Fix comment parsing",
        "Fix crash in test discovery",
        "Fix escaping in comments",
        "Fix crash when parsing docstrings",
        "Fix an error for `Style/Documentation`",
    ],
)
def test_a_word_of_the_product_is_no_upkeep(subject):
    assert evidence_of(subject)


@pytest.mark.parametrize(
    "subject",
    [
        "fix(install): check for a missing client and fix tests",
        "Fix rounding, add tests",
        "Fix tests and a leak",
    ],
)
def test_a_fix_may_mend_tests_too(subject):
    assert evidence_of(subject)


@pytest.mark.parametrize(
    "subject",
    [
        "Fix typo in parser",
        "Fix basepath option documentation",
        "Fix race condition in tests (#12)",
        "Fix deadlock in flaky test of the pool",
        "build,test: fix distcheck errors",
        "fix(docs): broken link",
        "fix(deps): update yaml to 2.1",
        "docs: fix the example",
        "ci: fix the cache key",
        "Fix CI",
        "Fix failing tests on Windows",
        "fix compiler warning",
        "Fix the build",
        "Fix help for the cache option",
        "typing: fix the literal",
        "url: fix unused variable",
        "tls: fix `-Wsign-conversion` on Windows",
        "Fix formatting",
        "Lint fixes",
        "fix(cmd): errorlint linter",
        "fix: clippy",
        "[pylint] Fix all findings",
        "fix: remove unused arguments",
        "🚨 Fix the new rule's findings",
    ],
)
def test_upkeep_is_no_fix(subject):
    assert evidence_of(subject, SMALL) is None


@pytest.mark.parametrize(
    "subject",
    [
        "Add --fix option",
        "Pass --fix to the plugins",
        "Move `fix` to its own module",
        "Add a quick fix menu",
        "Create bug-report.yaml",
        "Move the fixture and its prefix",
        "Use a fixed-size buffer",
        "Fixed-width columns",
        "More debug output",
        "LANG-99: use streams",
        "fixup! Fix the cache",
        "",
    ],
)
def test_a_word_that_only_looks_like_a_fix(subject):
    assert evidence_of(subject, SMALL) is None


@pytest.mark.parametrize(
    "prefix", ["", "[PROJ-12] ", "PROJ-12: ", "PROJ-12 ", "#12 ", "[api] ", "✨ ", "🚑️ ", ":bug: "]
)
def test_a_prefix_leaves_the_type_in_force(prefix):
    assert evidence_of(f"{prefix}feat: let users fix their address") is None
    assert evidence_of(f"{prefix}fix: round totals") == 'commit type "fix"'


@pytest.mark.parametrize(
    "message",
    [
        "feat: add retries\n\nFixes #12",
        "Add retries\n\nFixes #12",
        "Fixed #123 -- Added a setting",
        "[Fix #123] Support nested tables",
        "fixes: #123 - Adds nested tables",
        "reflect column comments\n\nAdded support for reading the comments of columns.\n\nFixes: #12",
        "Show the exit code's name\n\nFixes #12",
        "[Fix #123] Drop support for Ruby 1.9",
        "Deprecate the old loader\n\nFixes #12",
        "Use a table\n\nCloses #9",
    ],
)
def test_a_feature_may_close_a_ticket(message):
    assert evidence_of(message, SMALL) is None


def test_the_body_or_the_shape_tells_a_ticket_for_a_bug():
    assert evidence_of("add a cast\n\nFixed issue where bits were sent as text.\n\nFixes: #12")
    assert evidence_of("Skip empty rows\n\nFixes #12", SMALL)
    assert evidence_of("Skip empty rows\n\nFixes #12", LARGE) is None


def test_a_whole_feature_typed_as_a_fix():
    assert evidence_of("fix: add a proxy", SMALL)
    assert evidence_of("fix: add a proxy", LARGE) is None


def test_a_template_is_no_evidence():
    template = "<!-- Fixed a crash? Say so. -->\n- [ ] This fixes a regression"
    assert evidence_of(f"Round totals\n\n{template}", SMALL) is None


@pytest.mark.parametrize(
    ("subject", "evidence"),
    [
        ('Revert "Cache the results"', "a revert"),
        ('Revert "feat: cache the results" (#12)', "a revert"),
        ("revert: perf: cache the results", "a revert"),
        ('[PROJ-12] Revert "Cache the results"', "a revert"),
        ('fix: revert "Cache the results"', "a revert"),
        ("fix: revert button stays grey", 'commit type "fix"'),
        ("feat: revert button", None),
        ('Revert "docs: new theme"', None),
        ('Revert "Revert "Cache the results""', None),
    ],
)
def test_reverts(subject, evidence):
    assert evidence_of(subject) == evidence


DRAFTS = ["Add totals", "Fix wrong offset", "fix: crash on empty rows"]


@pytest.mark.parametrize("title", ["Add totals", "Totals", ""])
def test_repairs_inside_a_feature_are_drafts(title):
    starred = "".join(f"* {subject}\n\nFixed a crash.\n\n" for subject in DRAFTS[1:])
    logged = "".join(
        f"commit {'a' * 40}\nAuthor: Ada\nDate:   today\n\n    {one}\n\n" for one in DRAFTS[::-1]
    )
    assert fix_evidence(Message(title, "", "ada/totals", DRAFTS), SMALL) is None
    assert fix_evidence(Message(title, f"* Add totals\n\n{starred}"), SMALL) is None
    assert fix_evidence(Message(title or "Squashed commit of the following:", logged), SMALL) is None


@pytest.mark.parametrize(
    ("message", "evidence"),
    [
        (Message("Fix totals", "", "totals", ["wip"]), '"Fix" in the subject'),
        (Message("Round totals", "", "ada/fix_totals", ["wip"]), '"ada/fix_totals" in the branch name'),
        (Message("", "", "bugfix/totals"), '"bugfix/totals" in the branch name'),
        (Message("", "", "totals", ["Add a failing test", "Fix totals"]), '"Fix" in the subject'),
        (
            Message("Empty rows (#3)", "* fix: read them\n\n* tidy"),
            '"fix: read them" in the first commit and "Empty" in the subject',
        ),
        (Message("Round totals", "", "fix-typos", ["wip"]), None),
        (Message("Round totals", "", "bug-hunter/totals", ["wip"]), None),
        (Message("Add totals", "", "fix-12", ["Fix #12"]), None),
    ],
)
def test_a_pull_request_speaks_through_title_branch_and_first_commit(message, evidence):
    assert fix_evidence(message) == evidence


def test_trailers_are_the_tagged_and_closing_lines():
    assert (
        trailers("Some prose.\r\n  Bug: 12\r\nThis closes #7 at last\n\n")
        == "Bug: 12\nThis closes #7 at last"
    )


@pytest.mark.parametrize(
    ("author", "expected"),
    [
        ("dependabot[bot] <1@example.com>", True),
        ("Renovate Bot <r@example.com>", True),
        ("Release Bot <r@example.com>", True),
        ("Acme Bot <acme-bot@example.com>", True),
        ("pyup-bot <p@example.com>", True),
        ("Kim Talbot <k@example.com>", False),
        ("Anna Bot <anna@example.com>", False),
        ("Anna Bot <anna.bot@example.com>", False),
        ("Anna Bot <anna_bot@example.com>", False),
        ("Yann Le Bot <bot@example.com>", False),
        ("copilot-swe-agent[bot] <1+Copilot@users.noreply.github.com>", False),
        ("devin-ai-integration[bot] <1@example.com>", False),
        ("claude[bot] <1@example.com>", False),
    ],
)
def test_bots(author, expected):
    assert is_bot(author) is expected


def test_any_message_gives_one_short_line_or_none():
    pieces = [
        "fix",
        "Fixes #1",
        "feat",
        "Revert",
        "crash",
        "tests",
        "* ",
        "\n",
        "\r",
        " ",
        " ",
        ": ",
        "(",
        ")",
    ]
    pieces += ["[", "]", "`", "<!--", "🐛", "İ", "AB-1", "Bug: ", "x" * 400, "Merge pull request #", "when"]
    chance = random.Random(1)

    def text():
        return "".join(chance.choices(pieces, k=chance.randrange(9)))

    for _ in range(3000):
        message = Message(text().partition("\n")[0], text(), "", [text().partition("\n")[0]])
        evidence = fix_evidence(message, chance.choice([None, SMALL, LARGE]))
        assert evidence is None or (0 < len(evidence) < 700 and "\n" not in evidence)
