"""What a user waits for at each interface, for a change to three files of about 500 lines."""

import json
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median

from stopwatch import Bench, edited, ours

IMPORTS = ["python", "-c", "import numpy, typer, lizard"]
_CALLS = 3  # to a server, of which the median counts
_API = """
import sys, time, defectguard
for _ in range(2):
    start = time.perf_counter()
    defectguard.{}
print(time.perf_counter() - start)
"""

Rows = Iterator[tuple[str, str]]


def changed_paths(bench: Bench) -> list[str]:
    with_functions = (file for file in bench.scanned() if int(file["functions"]) > 3)
    return [file["path"] for file in sorted(with_functions, key=lambda f: abs(int(f["lines"]) - 500))[:3]]


def at_each_interface(bench: Bench) -> Rows:
    paths = changed_paths(bench)
    bench.forget()
    bench.stage(paths)
    yield "Hook: the first run", _shown(bench.run(ours("hook")).seconds)
    bench.run(ours("scan"))
    for interface in (hook, _editor, _agent, _api, _action, _command_line):
        yield from interface(bench, paths)


def hook(bench: Bench, paths: list[str]) -> Rows:
    """The change is staged, before and after."""

    def commit_and_stage() -> None:
        bench.commit()
        bench.stage(paths)

    bench.run(ours("hook"))
    for job, before in (("Hook", None), ("Hook: right after a commit", commit_and_stage)):
        seconds, imports = bench.race(ours("hook"), IMPORTS, before=before)
        yield job, f"{_shown(seconds)}, {seconds / imports:.1f} times the imports"


def _editor(bench: Bench, paths: list[str]) -> Rows:
    file = bench.folder / paths[0]
    text, document = file.read_bytes(), {"uri": file.as_uri()}

    def findings(method: str, version: int, text: bytes) -> None:
        content = {"text": text.decode(errors="replace")}
        opened = document | {"version": version, "languageId": "any"} | content
        server.send(method, textDocument=opened, contentChanges=[content])
        server.wait_for(lambda message: message.get("params", {}).get("version") == version)

    start = time.perf_counter()
    with _serving(bench, "lsp") as server:
        server.ask("initialize", capabilities={})
        server.send("initialized")
        findings("textDocument/didOpen", 1, text)
        yield "Editor: from its start to a file's findings", _shown(time.perf_counter() - start)
        server.ask("textDocument/codeLens", textDocument=document)
        yield "Editor: from its start to a file's scores", _shown(time.perf_counter() - start)
        times = []
        for version in range(2, 2 + _CALLS):
            text = edited(text)
            times.append(_timed(findings, "textDocument/didChange", version, text))
        yield "Editor: from a keystroke to the findings", _shown(median(times))


def _agent(bench: Bench, paths: list[str]) -> Rows:
    start = time.perf_counter()
    with _serving(bench, "mcp") as server:
        client = {"name": "benchmark", "version": "1"}
        server.ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        yield "Agent: the server's start", _shown(time.perf_counter() - start)
        server.send("notifications/initialized")
        for tool, given in {"check_change": {}, "before_editing": {"path": paths[0]}, "riskiest": {}}.items():
            times = [_timed(server.ask, "tools/call", name=tool, arguments=given) for _ in range(_CALLS)]
            yield f"Agent: `{tool}`", _shown(median(times))
    event = bench.beside("turn.json")
    event.write_text(json.dumps({"hook_event_name": "Stop"}))
    yield "Agent: `agent-hook`", _shown(*bench.race(ours("agent-hook"), given=event))


def _api(bench: Bench, paths: list[str]) -> Rows:
    for name, arguments in {"scan": "top=15", "check": "staged=True", "explain": repr(paths[0])}.items():
        printed = bench.beside("seconds.txt")
        bench.run(["python", "-P", "-c", _API.format(f"{name}({arguments})")], output=printed)
        yield f"API: a second `{name}`", _shown(float(printed.read_text()))


def _action(bench: Bench, paths: list[str]) -> Rows:
    """A full clone and no comment, so it needs no server."""
    bench.commit()
    base, head = (
        subprocess.check_output(["git", "rev-parse", "HEAD~", "HEAD"], cwd=bench.folder).decode().split()
    )
    event = bench.beside("event.json")
    event.write_text(
        json.dumps({"pull_request": {"number": 1, "base": {"sha": base}, "head": {"sha": head}}})
    )
    bench.beside("runner").mkdir()
    runner = {
        "GITHUB_EVENT_NAME": "pull_request",
        "GITHUB_EVENT_PATH": str(event),
        "GITHUB_REPOSITORY": "owner/name",
        "GITHUB_SERVER_URL": "https://github.invalid",
        "GITHUB_API_URL": "https://github.invalid",
        "GITHUB_OUTPUT": str(bench.beside("outputs.txt")),
        "GITHUB_STEP_SUMMARY": str(bench.beside("summary.md")),
        "RUNNER_TEMP": str(bench.beside("runner")),
    }
    yield (
        "Action: a pull request, with the cache",
        _shown(bench.run(ours("action"), variables=runner).seconds),
    )


def _command_line(bench: Bench, paths: list[str]) -> Rows:
    """Each once, with what the earlier ones left in the cache."""
    yield "`scan` right after a commit", _shown(bench.run(ours("scan")).seconds)
    yield "`explain FILE:LINE`", _shown(bench.run([*ours("explain"), f"{paths[0]}:20"]).seconds)
    for job in (
        "check --base HEAD~",
        "review --base HEAD~",
        "commits",
        "review",
        "scan --format json",
        "scan --format html",
        "backtest",
        "trend",
    ):
        yield f"`{job}`", _shown(bench.run(ours(job)).seconds)
    yield "`trend` again", _shown(bench.run(ours("trend")).seconds)


class _Server:
    """JSON-RPC: the language server's has a header before each message, and MCP's a line end after it."""

    def __init__(self, process: "subprocess.Popen[bytes]", has_headers: bool) -> None:
        self._process, self._has_headers, self._asked = process, has_headers, 0

    def send(self, method: str, number: int | None = None, **parameters: object) -> None:
        message = {"jsonrpc": "2.0", "method": method, "params": parameters} | (
            {"id": number} if number else {}
        )
        body = json.dumps(message).encode()
        header = b"Content-Length: %d\r\n\r\n" % len(body)
        self._process.stdin.write(header + body if self._has_headers else body + b"\n")
        self._process.stdin.flush()

    def ask(self, method: str, **parameters: object) -> None:
        self._asked += 1
        self.send(method, self._asked, **parameters)
        answer = self.wait_for(lambda message: message.get("id") == self._asked and "method" not in message)
        if "error" in answer or ("isError" in answer["result"] and answer["result"]["isError"]):
            raise RuntimeError(f"{method} failed: {answer}")

    def wait_for(self, is_wanted: Callable[[dict], bool]) -> dict:
        stream = self._process.stdout
        while body := stream.readline():
            if self._has_headers:
                while stream.readline().strip():
                    continue
                body = stream.read(int(body.removeprefix(b"Content-Length:")))
            if is_wanted(message := json.loads(body)):
                return message
        raise RuntimeError("the server ended")


@contextmanager
def _serving(bench: Bench, command: str) -> Iterator[_Server]:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(ours(command), cwd=bench.folder, env=bench.environment, **pipes) as process:
        yield _Server(process, has_headers=command == "lsp")


def _timed(call: Callable[..., None], *arguments: object, **named: object) -> float:
    start = time.perf_counter()
    call(*arguments, **named)
    return time.perf_counter() - start


def _shown(seconds: float) -> str:
    return f"{seconds:.2f} s"
