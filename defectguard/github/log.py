"""The job's log, where the runner takes some lines for commands."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from defectguard.report.escaping import printable
from defectguard.report.formats.github import command


@dataclass
class Log:
    write: Callable[[str], None]
    warnings: list[str] = field(default_factory=list)  # held back while commands are off

    def say(self, text: str) -> None:
        self.write(printable(text) + "\n")

    def warn(self, text: str) -> None:
        self.warnings.append(text)

    def fail(self, text: str) -> None:
        self._annotate("error", text)

    @contextmanager
    def without_commands(self) -> Iterator[None]:
        """Whatever is printed in here, by us or by a library, is only text."""
        token = secrets.token_hex(16)
        self.write(f"::stop-commands::{token}\n")
        try:
            yield
        finally:
            self.write(f"::{token}::\n")
            for warning in self.warnings:
                self._annotate("warning", warning)

    def _annotate(self, level: str, text: str) -> None:
        self.write(command(level, text, title="defectguard") + "\n")
