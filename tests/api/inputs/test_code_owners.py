import pytest

from defectguard import DefectGuardError
from defectguard.api.inputs.code_owners import LARGEST_FILE, Team, read_team


@pytest.mark.parametrize(
    ("text", "owned", "not_owned"),
    [
        ("* @o/t\n*.js @other", "a/b.py", "a/b.js"),
        ("*.js @other\n* @o/t\n/x @other", "a/b.js", "x/b.js"),
        ("*.js a@example.com @O/T #a comment, @other", "a/b.js", "a/b.JS"),
        ("/build/logs/ @o/t", "build/logs/deep/a.c", "x/build/logs/a.c"),
        ("docs/* @o/t", "docs/a.py", "docs/deep/a.py"),
        ("/* @o/t", "a.py", "deep/a.py"),
        ("apps/ @o/t", "x/apps/deep/a.py", "x/apps"),
        ("**/logs @o/t", "logs/a.py", "blogs/a.py"),
        ("/a/**/b.py @o/t", "a/b.py", "x/a/b.py"),
        ("/apps/ @o/t\n/apps/github", "apps/a.py", "apps/github/a.py"),
        ("/a/ @o/t\n/b/ @o/t\n/b/ @other", "a/a.py", "b/a.py"),
        ("/a/ @o/t\n!/a/ @other\n/[ab]/ @o/t\n/a/ nobody", "a/a.py", "b/a.py"),
        ("/a/ @o/t\n\\#b @o/t", "a/a.py", "#b"),
        ("/my\\ app/ @o/t", "my app/a.py", "my/a.py"),
        ("/a/ @o/t\n/b/ @o/t-2\n# /b/ @o/t", "a/a.py", "b/a.py"),
        ("\ufeff/a/\t@o/t\r\n/b/ @other\r\n", "a/a.py", "b/a.py"),
    ],
)
def test_the_rules_that_github_documents(text, owned, not_owned):
    team = Team(["@o/t"], text.encode())
    assert team.owns(owned)
    assert not team.owns(not_owned)


def test_the_first_file_found_counts(repo):
    with pytest.raises(DefectGuardError, match="needs a CODEOWNERS file"):
        read_team(["@o/t"], repo.path)
    places = ["docs/CODEOWNERS", "CODEOWNERS", ".github/CODEOWNERS"]
    for place in places:
        repo.write({place: f"/{place} @o/t"})
        assert list(filter(read_team(["o/t"], repo.path).owns, places)) == [place]


def test_a_mistyped_team_and_a_huge_file_are_refused():
    with pytest.raises(DefectGuardError, match=r"names @o/pay; did you mean @o/payments\?"):
        Team(["@o/pay"], b"* @o/payments")
    with pytest.raises(DefectGuardError, match="under 3 MB"):
        Team(["@o/t"], b"* @o/t".ljust(LARGEST_FILE))
