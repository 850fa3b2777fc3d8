"""From a repository's remote to the web addresses of its lines and commits."""

import re
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from defectguard.repo.git.repository import Repository


class Host(NamedTuple):
    """`file`, `lines` and `commit` are templates, which the HTML report fills in too."""

    name: str
    file: str
    lines: str  # follows `file`
    commit: str

    def at(self, home: str) -> "Host":
        """For the repository whose front page is `home`."""
        return self._replace(file=home + self.file, commit=home + self.commit)

    def lines_url(self, commit: str, path: str, start: int, end: int) -> str:
        return (self.file + self.lines).format(commit=commit, path=quote(path), start=start, end=end)

    def commit_url(self, commit: str) -> str:
        return self.commit.format(commit=commit)


GITHUB = Host("GitHub", "/blob/{commit}/{path}", "#L{start}-L{end}", "/commit/{commit}")
_GITLAB = Host("GitLab", "/-/blob/{commit}/{path}", "#L{start}-{end}", "/-/commit/{commit}")
_GITEA = Host("Gitea", "/src/commit/{commit}/{path}", "#L{start}-L{end}", "/commit/{commit}")
_PUBLIC = {
    "github.com": GITHUB,
    "gitlab.com": _GITLAB,
    "codeberg.org": _GITEA._replace(name="Codeberg"),
    "bitbucket.org": Host("Bitbucket", "/src/{commit}/{path}", "#lines-{start}:{end}", "/commits/{commit}"),
    "dev.azure.com": Host(
        "Azure DevOps",
        "?path=/{path}&version=GC{commit}",
        "&line={start}&lineEnd={end}&lineStartColumn=1&lineEndColumn=999",
        "/commit/{commit}",
    ),
}
# A company's own server is known by a word in its name, as in gitlab.example.com.
_SELF_HOSTED = {
    "github": GITHUB,
    "ghe": GITHUB,
    "gitlab": _GITLAB,
    "gitea": _GITEA,
    "forgejo": _GITEA._replace(name="Forgejo"),
}
_SCP_LIKE = re.compile(r"((?:[^/]*@)?[^/:@]+):(?!//)(.*)")
# Also their SSH gateways, and aliases such as github.com-work, which people use for a second account.
_PUBLIC_SERVER = re.compile(rf"(?:www\.|ssh\.|altssh\.)?({'|'.join(map(re.escape, _PUBLIC))})(?:[-_][\w-]+)?")


def find_host(repository: Repository) -> Host | None:
    """That of the remote which the branch follows, or else of origin, or else of any other."""
    git = repository.git
    branch = git.answer("symbolic-ref", "-q", "--short", "HEAD")
    followed = git.answer("config", f"branch.{branch}.remote") if branch else None
    remotes = (git.answer("remote") or "").split()
    remotes.sort(key=lambda remote: (remote != followed, remote != "origin"))
    hosts = (host_of(git.answer("remote", "get-url", "--", remote) or "") for remote in remotes)
    return next(filter(None, hosts), None)


def host_of(remote: str) -> Host | None:
    """Only the server and the path are carried over, so a user name or a token never is."""
    if short := _SCP_LIKE.fullmatch(remote):
        remote = f"ssh://{short[1]}/{short[2]}"
    try:
        url = urlsplit(remote)
        server, port = url.hostname or "", url.port
    except ValueError:
        return None
    path = quote(unquote(url.path.strip("/").removesuffix(".git")))
    # A password with a bare "/", "?" or "#" in it spills out of its place, and takes the "@" along.
    is_plain = "@" not in url.path + url.query + url.fragment and re.fullmatch(r"[\w-]+(\.[\w-]+)+", server)
    if not (is_plain and path and url.scheme in ("https", "http", "ssh", "git", "git+ssh")):
        return None
    if public := _PUBLIC_SERVER.fullmatch(server):
        if public[1] == "dev.azure.com":
            path = re.sub(r"^v3/([^/]+/[^/]+)/", r"\1/_git/", path)
        return _PUBLIC[public[1]].at(f"https://{public[1]}/{path}")
    origin = f"https://{server}"
    if url.scheme in ("http", "https"):
        origin = f"{url.scheme}://{server}:{port}" if port else f"{url.scheme}://{server}"
    kinds = (_SELF_HOSTED[word] for word in re.split(r"[.-]", server) if word in _SELF_HOSTED)
    return next((kind.at(f"{origin}/{path}") for kind in kinds), None)
