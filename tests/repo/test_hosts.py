import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from defectguard.repo.git.repository import find_repository
from defectguard.repo.hosts import find_host, host_of

ON_GITHUB = "https://github.com/o/r/blob/abc/a%20b/c%23.py#L3-L9"
ON_AZURE = (
    "https://dev.azure.com/o/my%20p/_git/r?path=/a%20b/c%23.py&version=GCabc"
    "&line=3&lineEnd=9&lineStartColumn=1&lineEndColumn=999"
)


@pytest.mark.parametrize(
    ("remote", "expected"),
    [
        ("https://github.com/o/r", ON_GITHUB),
        ("https://x-access-token:secret@GitHub.com/o/r.git/?token=secret", ON_GITHUB),
        ("git@github.com:o/r.git", ON_GITHUB),
        ("git@github.com-work:/o/r.git", ON_GITHUB),
        ("ssh://git@ssh.github.com:443/o/r.git", ON_GITHUB),
        ("ssh://git@gitlab.x.test:22/o/g/r.git", "https://gitlab.x.test/o/g/r/-/blob/abc/a%20b/c%23.py#L3-9"),
        ("http://gitea.x.test:3000/o/r", "http://gitea.x.test:3000/o/r/src/commit/abc/a%20b/c%23.py#L3-L9"),
        ("https://me@bitbucket.org/o/r.git", "https://bitbucket.org/o/r/src/abc/a%20b/c%23.py#lines-3:9"),
        ("https://o@dev.azure.com/o/my%20p/_git/r", ON_AZURE),
        ("git@ssh.dev.azure.com:v3/o/my%20p/r", ON_AZURE),
    ],
)
def test_a_remote_gives_the_address_of_lines(remote, expected):
    assert host_of(remote).lines_url("abc", "a b/c#.py", 3, 9) == expected


@pytest.mark.parametrize(
    "remote",
    [
        "",
        "/srv/github.com/o/r",
        "C:\\github.com\\r",
        "file://github.com/o/r",
        "git@github-work:o/r",
        "https://git.example.com/o/r",
        "https://github.com",
        "https://[github.com/o/r",
        "javascript://github.com/o/r",
        "https://gitlab.bot:12/secret@gitlab.com/o/r",
    ],
)
def test_no_address_is_guessed(remote):
    assert host_of(remote) is None


@settings(derandomize=True, max_examples=200)
@given(st.text("a1:/@?#%.", max_size=6), st.sampled_from(["https://", "ssh://", ""]))
def test_credentials_never_reach_an_address(noise, scheme):
    assert "secret" not in str(host_of(f"{scheme}gitlab.bot:{noise}secret{noise}@gitlab.com/o/r.git"))


def test_the_followed_remote_comes_before_origin_and_origin_before_others(repo):
    def address():
        host = find_host(find_repository(repo.path))
        return host and host.commit_url("abc")

    repo.commit("Start")
    assert address() is None
    for name in ("fork", "origin"):
        repo.git("remote", "add", name, f"git@github.com:{name}/r.git")
        assert address() == f"https://github.com/{name}/r/commit/abc"
    repo.git("config", "branch.main.remote", "fork")
    assert address() == "https://github.com/fork/r/commit/abc"
