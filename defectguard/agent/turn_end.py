"""The hook for the end of an agent's turn. It hands each finding back once in a session."""

import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec

from defectguard.api.check import check
from defectguard.api.project import open_project
from defectguard.api.settings import Settings
from defectguard.cache.store import Store
from defectguard.errors import DefectGuardError
from defectguard.report.escaping import printable
from defectguard.report.notes import Note, notes_of
from defectguard.text import decode

_CURSOR_EVENT = "stop"
# At any other event, the same answer would block a tool or erase the user's prompt.
_EVENTS = ("Stop", "SubagentStop", "AfterAgent", _CURSOR_EVENT)
_MOST_LISTED = 10
_MOST_REMEMBERED = 10_000


class TurnEnd(msgspec.Struct, frozen=True):
    hook_event_name: str
    # From Claude Code, Codex and Gemini CLI
    session_id: str = ""
    cwd: str = ""
    stop_hook_active: bool = False
    permission_mode: str = ""
    # From Cursor
    conversation_id: str = ""
    workspace_roots: tuple[str, ...] = ()
    loop_count: int = 0
    status: str = "completed"

    @property
    def may_be_prolonged(self) -> bool:
        was_prolonged = self.stop_hook_active or self.loop_count > 0
        return not was_prolonged and self.status == "completed" and self.permission_mode != "plan"

    @property
    def folder(self) -> Path:
        return Path(next(filter(os.path.isdir, (self.cwd, *self.workspace_roots)), "."))


def answer(event: bytes, settings_for: Callable[[Path], Settings]) -> str:
    """The JSON for standard output. An empty object lets the turn end."""
    turn = _read(event)
    repository = open_project(turn.folder, Settings()).repository if turn.may_be_prolonged else None
    if not repository:
        return "{}"
    notes = notes_of(check(repository.root, settings=settings_for(repository.root)))
    # Apart from the cache, which settings can turn off.
    handed_back = Store(repository.common_folder / "defectguard-agent")
    by_key = {f"{turn.session_id or turn.conversation_id} {note.fingerprint}": note for note in notes}
    known = handed_back.get("findings", list(by_key))
    fresh = {key: note for key, note in by_key.items() if key not in known}
    if not fresh:
        return "{}"
    handed_back.put("findings", dict.fromkeys(fresh, b"."), keep=_MOST_REMEMBERED)
    feedback = _feedback(list(fresh.values()), repository.root)
    if turn.hook_event_name == _CURSOR_EVENT:
        return json.dumps({"followup_message": feedback})
    return json.dumps({"decision": "block", "reason": feedback})


def _read(event: bytes) -> TurnEnd:
    try:
        # A message that was cut inside an emoji holds half a pair, which only this parser takes.
        turn = msgspec.convert(json.loads(decode(event)), TurnEnd)
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise DefectGuardError(f"standard input is not an agent's hook event: {error}") from error
    if turn.hook_event_name not in _EVENTS:
        raise DefectGuardError(
            f"this hook is for the end of a turn ({', '.join(_EVENTS)}), not for {turn.hook_event_name!r:.40}"
        )
    return turn


def _feedback(notes: Sequence[Note], root: Path) -> str:
    lines = [printable(f"defectguard judged the uncommitted changes in {root}:")]
    lines += [f"- {printable(note.path)}:{note.line}: {note.message}" for note in notes[:_MOST_LISTED]]
    if len(notes) > _MOST_LISTED:
        lines.append(f"- {len(notes) - _MOST_LISTED:,} more, which `defectguard check` lists.")
    lines.append(
        "These are risks, not proven bugs. Act on those that your own edits caused, where that fits the "
        "task, and tell the user of the rest. Do not silence them. They will not be repeated."
    )
    return "\n".join(lines)
