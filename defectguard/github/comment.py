"""The one pull-request comment, which is updated in place."""

import hashlib
from collections.abc import Sequence
from functools import cache

from msgspec import Struct

from defectguard.github.client import Client, ForbiddenError
from defectguard.github.outputs import shortened

MARKER = "<!-- defectguard -->\n"
LONGEST_COMMENT = 65_536  # characters; counting bytes errs on the safe side


class _User(Struct):
    login: str
    type: str = "User"


class _Comment(Struct):
    id: int
    body: str = ""
    user: _User | None = None  # None for a deleted account


def keep_comment(
    client: Client, repository: str, number: int, report: str, *, create: bool, scope: Sequence[str] = ()
) -> None:
    """Without `create`, only an earlier comment is brought up to date, so that nobody is notified.

    Each `scope` of paths and owners has a comment of its own, or one team's job would overwrite another's.
    """
    digest = hashlib.sha256(ascii(sorted(scope)).encode()).hexdigest()[:12]
    marker = f"<!-- defectguard {digest} -->\n" if scope else MARKER
    issues = f"/repos/{repository}/issues"
    body = shortened(marker + report, LONGEST_COMMENT, "The job summary has the rest.")
    if earlier := _own_comment(client, f"{issues}/{number}/comments", marker):
        if earlier.body.strip() != body.strip():
            client.send("PATCH", f"{issues}/comments/{earlier.id}", {"body": body})
    elif create:
        client.send("POST", f"{issues}/{number}/comments", {"body": body})


def _own_comment(client: Client, path: str, marker: str) -> _Comment | None:
    """Anyone can paste the marker, so the author counts too."""

    @cache
    def own_login() -> str | None:
        try:
            return client.get("/user", _User).login
        except ForbiddenError:
            return None  # the job's own token, or an app's: both write as bots

    for page in client.pages(path, list[_Comment]):
        for comment in page:
            if comment.user and comment.body.startswith(marker.strip()):
                login = own_login()
                is_own = comment.user.login == login if login else comment.user.type == "Bot"
                if is_own:
                    return comment
    return None
