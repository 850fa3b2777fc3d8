"""Telling authors apart. They are counted, never listed."""

from collections.abc import Iterable

from defectguard.repo.git.command import Git, lines_of


def number_people(git: Git, mailmap: str | None, authors: Iterable[str]) -> dict[str, int]:
    """One number a person: the same name, in any letter case, after the .mailmap with this blob."""
    signatures = mapped = list(dict.fromkeys(authors))
    if mailmap and signatures:
        answer = git.run(
            "-c", f"mailmap.blob={mailmap}", "check-mailmap", "--stdin", stdin=lines_of(signatures)
        )
        mapped = answer.decode(errors="replace").split("\n")[:-1]
    people: dict[str, int] = {}
    return {
        signature: people.setdefault((person.partition("<")[0].strip() or person).casefold(), len(people))
        for signature, person in zip(signatures, mapped, strict=True)
    }
