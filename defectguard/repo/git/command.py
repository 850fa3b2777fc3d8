"""Running git so that no setting changes its answers, runs a program or reaches the network."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from defectguard.errors import DefectGuardError
from defectguard.repo.git.scratch import scratch_parent

# Hooks export GIT_DIR, GIT_INDEX_FILE and the like, which would point git at another repository.
_KEPT_VARIABLES = ("GIT_CONFIG", "GIT_CEILING_DIRECTORIES", "GIT_DISCOVERY_", "GIT_EXEC_PATH", "GIT_TEST_")
_SAFE_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "none",  # stops lazy fetches before git 2.45 too
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_ATTR_NOSYSTEM": "1",
    "LC_ALL": "C",
}
# glibc would hand each diffed file's memory back to the kernel, and fault it in again for the next.
_STEADY_HEAP = {"MALLOC_TRIM_THRESHOLD_": str(2**27), "MALLOC_MMAP_THRESHOLD_": str(2**25)}
_SAFE_SETTINGS = ("core.fsmonitor=false", f"core.hooksPath={os.devnull}", f"core.attributesFile={os.devnull}")
_CANNOT_RUN = "cannot run git, which a git repository needs"
_SHORTAGES = ("out of memory", "cannot allocate memory", "too many open files")


class GitError(DefectGuardError):
    """git refused, or the repository lacks what was asked for."""


class Git(Struct, frozen=True):
    folder: Path
    environment: Mapping[str, str]

    @classmethod
    def in_work_tree(cls, folder: Path) -> "Git":
        kept = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GIT_") or name.startswith(_KEPT_VARIABLES)
        }
        return cls(folder, kept | _SAFE_ENVIRONMENT)

    @classmethod
    def in_bare_folder(cls, folder: Path, objects: Path) -> "Git":
        """No system, user or repository settings: only those in `folder`."""
        kept = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        isolated = {
            "GIT_DIR": str(folder),
            "GIT_OBJECT_DIRECTORY": str(objects),
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_CONFIG_GLOBAL": os.devnull,
        }
        return cls(folder, kept | _SAFE_ENVIRONMENT | _STEADY_HEAP | isolated)

    def run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        return b"".join(self.stream(*arguments, stdin=stdin))

    def answer(self, *arguments: str) -> str | None:
        """The output of a query that says no by failing."""
        try:
            return self.run(*arguments).decode(errors="replace").strip()
        except GitError:
            return None

    def stream(self, *arguments: str, stdin: bytes = b"") -> Iterator[bytes]:
        with self.output(*arguments, stdin=stdin) as process:
            assert process.stdout
            while block := process.stdout.read(2**20):
                yield block

    @contextmanager
    def output(self, *arguments: str, stdin: bytes = b"") -> Iterator["subprocess.Popen[bytes]"]:
        """Input and errors go through files, so that a full pipe can never block git."""
        settings = [word for setting in _SAFE_SETTINGS for word in ("-c", setting)]
        scratch = scratch_parent()
        with tempfile.TemporaryFile(dir=scratch) as given, tempfile.TemporaryFile(dir=scratch) as errors:
            given.write(stdin)
            given.seek(0)
            try:
                process = subprocess.Popen(
                    [_program(self.environment.get("PATH", os.defpath)), *settings, *arguments],
                    cwd=self.folder,
                    env=self.environment,
                    stdin=given,
                    stdout=subprocess.PIPE,
                    stderr=errors,
                )
            except OSError as error:
                raise DefectGuardError(f"{_CANNOT_RUN}: {error.strerror}") from error
            with process:
                yield process
            if process.returncode:
                errors.seek(0)
                raise _failure(process.returncode, errors.read())


@lru_cache(1)
def _program(search_path: str) -> str:
    """A full path, or a git in the scanned folder could run.

    Windows looks in the current folder first, as `shutil.which` does there, and so may a relative PATH entry.
    """
    name = "git.exe" if sys.platform == "win32" else "git"
    for folder in search_path.split(os.pathsep):
        program = Path(folder.strip('"'), name)
        if program.is_absolute() and os.access(program, os.X_OK) and program.is_file():
            return str(program)
    raise DefectGuardError(f"{_CANNOT_RUN}: it is not installed, or not on PATH")


def _failure(status: int, errors: bytes) -> DefectGuardError:
    """The machine's troubles are no GitError, or they would be taken for a gap in the clone and cached."""
    complaint = " ".join(errors.decode(errors="replace").split()).removeprefix("fatal: ")
    if status < 0:
        return DefectGuardError(f"git was ended by signal {-status}, perhaps for lack of memory")
    kind = DefectGuardError if any(words in complaint.lower() for words in _SHORTAGES) else GitError
    return kind(f"git failed: {complaint}")


def lines_of(words: Iterable[str]) -> bytes:
    return "".join(f"{word}\n" for word in words).encode()


def path_text(raw: bytes) -> str:
    """A path as it is reported and matched. Bytes that are not UTF-8 become escapes."""
    return raw.decode(errors="backslashreplace")
