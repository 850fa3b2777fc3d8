"""Stand-ins for GitHub: its git server and API on loopback, actions/checkout, and the runner."""

import json
import os
import re
import shutil
import site
import subprocess
import sys
import sysconfig
import threading
import venv
from base64 import b64encode
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
from ruamel.yaml import YAML

ROOT = Path(__file__).parents[2]
TOKEN = "stand-in-token"
CREDENTIALS = b64encode(f"x-access-token:{TOKEN}".encode()).decode()
BOT = {"login": "github-actions[bot]", "type": "Bot"}


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        url = urlsplit(self.path)
        status, headers, content = (self.api if url.path.startswith("/api/") else self.git)(url, body)
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(content)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PATCH = answer

    def git(self, url, body):
        if self.headers.get_all("authorization") != [f"basic {CREDENTIALS}"]:
            return 401, {"WWW-Authenticate": "Basic"}, b""
        request = {
            "GIT_PROJECT_ROOT": str(self.server.repo.path),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("git-protocol", ""),
            "REQUEST_METHOD": self.command,
            "PATH_INFO": url.path.replace("/team/project", "/.git"),
            "QUERY_STRING": url.query,
            "CONTENT_TYPE": self.headers.get("content-type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("content-encoding", ""),
        }
        done = subprocess.run(
            ["git", "http-backend"], input=body, env=os.environ | request, capture_output=True
        )
        head, _, content = done.stdout.partition(b"\r\n\r\n")
        return 200, dict(line.split(": ", 1) for line in head.decode().splitlines()), content

    def api(self, url, body):
        host = self.server
        host.calls.append(f"{self.command} {self.path.removeprefix('/api')}")
        if self.headers["authorization"] != f"Bearer {TOKEN}":
            return 401, {}, {"message": "Bad credentials"}
        if host.next_answers:
            return host.next_answers.pop(0)
        forbidden = 403, {"x-ratelimit-remaining": 999}, {"message": "Resource not accessible by integration"}
        if url.path == "/api/user":
            return forbidden if host.user == BOT else (200, {}, host.user)
        if self.command == "GET":
            query = {name: int(value) for name, (value,) in parse_qs(url.query).items()}
            size, page = query.get("per_page", 30), query.get("page", 1)
            link = f'<{host.url}{url.path}?per_page={size}&page={page + 1}>; rel="next"'
            more = {"Link": link} if len(host.comments) > size * page else {}
            return 200, more, host.comments[size * (page - 1) : size * page]
        if host.read_only:
            return forbidden
        text = json.loads(body)["body"]
        if len(text) > 65_536:
            return 422, {}, {"message": "Body is too long"}
        if (self.command, url.path) == ("POST", "/api/repos/team/project/issues/7/comments"):
            return 201, {}, host.add_comment(text, host.user)
        host.comments[int(url.path.removeprefix("/api/repos/team/project/issues/comments/"))]["body"] = text
        return 200, {}, {}

    def log_message(self, *arguments):
        pass


class Host(ThreadingHTTPServer):
    """Serves `repo` as the private repository team/project, whose pull request has the number 7."""

    token = TOKEN
    secrets = (TOKEN, CREDENTIALS)

    def __init__(self, repo):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repo, self.user, self.read_only = repo, BOT, False
        self.comments, self.calls, self.next_answers = [], [], []
        repo.git("config", "uploadpack.allowFilter", "true")

    def add_comment(self, body, user):
        self.comments.append({"id": len(self.comments), "body": body, "user": user})
        return self.comments[-1]

    def pull_request(self, files, *, then_on_main=None):
        """As from a fork: no branch holds the tip. Returns the trial merge and the event."""
        repo = self.repo
        base = repo.git("rev-parse", "main")
        repo.git("checkout", "-q", "--detach", "main")
        head = repo.commit("Extend the parser\n\n::error::subject ##[error]subject", files)
        repo.git("checkout", "-q", "main")
        if then_on_main:
            repo.commit("Other work", then_on_main)
        repo.git("checkout", "-q", "--detach")
        repo.git("merge", "-q", "--no-ff", "-m", "Merge", head)
        repo.git("update-ref", "refs/pull/7/merge", "HEAD")
        repo.git("checkout", "-q", "main")
        event = {"pull_request": {"number": 7, "base": {"sha": base}, "head": {"sha": head}}}
        return repo.git("rev-parse", "refs/pull/7/merge"), event


@dataclass
class Run:
    status: int
    log: str
    outputs: dict
    summary: str

    @property
    def commands(self):
        """What the runner would obey, by the rules of its ActionCommand.cs."""
        found, resume = [], None
        for line in re.split("\r\n|\r|\n", self.log):
            command = re.match(r"\s*::([\w-]+)(?: (.*?))?::(.*)", line) or re.search(
                r"##\[(\w+)()\](.*)", line
            )
            if not command:
                continue
            name, properties, message = command.groups("")
            if resume:
                resume = None if name == resume else resume
            elif name == "stop-commands":
                resume = message
            else:
                pairs = (pair.split("=", 1) for pair in properties.split(",") if pair)
                found.append({"name": name, "message": unquote(message)} | {k: unquote(v) for k, v in pairs})
        assert resume is None
        return found

    @property
    def places(self):
        return [(each["file"], int(each["line"])) for each in self.commands if "file" in each]

    def messages(self, name):
        return [each["message"] for each in self.commands if each["name"] == name and "file" not in each]


class Runner:
    def __init__(self, host, folder, make_repo):
        self.host, self.make_repo = host, make_repo
        self.workspace, self.temp = folder / "work space", folder / "runner temp"
        self.temp.mkdir()
        self.set_up_python = sys.executable

    def checkout(self, commit, *options, depth=1, keep_credentials=True, path="."):
        """The commands of actions/checkout."""
        clone = self.make_repo(self.workspace / path)
        header = f"http.{self.host.url}/.extraheader"
        clone.git("remote", "add", "origin", f"{self.host.url}/team/project")
        clone.git("config", header, f"AUTHORIZATION: basic {CREDENTIALS}")
        extent = [f"--depth={depth}"] if depth else []
        clone.git("fetch", "--no-tags", *options, *extent, "origin", f"+{commit}:refs/remotes/pull/7/merge")
        clone.git("checkout", "-q", "--force", commit)
        if not keep_credentials:
            clone.git("config", "--unset", header)
        return clone

    def variables(self, event_name, event):
        event = event | {"repository": {"default_branch": "main"}}
        files = {"EVENT_PATH": json.dumps(event), "OUTPUT": "", "STEP_SUMMARY": ""}
        for name, text in files.items():
            (self.temp / name).write_text(text)
        return {f"GITHUB_{name}": str(self.temp / name) for name in files} | {
            "GITHUB_ACTION_PATH": str(ROOT),
            "GITHUB_API_URL": f"{self.host.url}/api",
            "GITHUB_SERVER_URL": self.host.url,
            "GITHUB_EVENT_NAME": event_name,
            "GITHUB_REPOSITORY": "team/project",
            "GITHUB_WORKSPACE": str(self.workspace),
            "RUNNER_OS": "Linux",
            "RUNNER_TEMP": str(self.temp),
        }

    def run(self, event, event_name="pull_request", *, status=0, install=False, env=None, **inputs):
        """Executes the `run` steps of action.yml. Without `install`, this checkout stands in for one."""
        action = YAML(typ="safe").load(ROOT / "action.yml")
        context = {"github.token": TOKEN}

        def expand(text):
            return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: context[match[1]], text)

        context |= {f"inputs.{name}": expand(each["default"]) for name, each in action["inputs"].items()}
        context |= {f"inputs.{name.replace('_', '-')}": value for name, value in inputs.items()}
        variables = os.environ | self.variables(event_name, event) | (env or {})
        self.workspace.mkdir(exist_ok=True)
        log = ""
        for step in action["runs"]["steps"]:
            written = {}
            if step["id"] == "python":
                assert step["if"] == "${{ !steps.present.outputs.python-path }}"
                if not context["steps.present.outputs.python-path"]:
                    written = {"python-path": self.set_up_python}
            elif step["id"] == "install" and not install:
                self.pretend_to_install()
            elif "run" in step and (install or step["id"] != "present"):
                (self.temp / "OUTPUT").write_text("")
                done = subprocess.run(
                    [
                        shutil.which(step["shell"]),
                        "--noprofile",
                        "--norc",
                        "-eo",
                        "pipefail",
                        "-c",
                        step["run"],
                    ],
                    env=variables | {name: expand(value) for name, value in step["env"].items()},
                    cwd=self.workspace,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                )
                log += done.stdout.decode()
                written = self.outputs()
                if done.returncode:
                    break
            context[f"steps.{step['id']}.outputs.python-path"] = written.get("python-path", "")
        assert done.returncode == status, log
        assert not any(secret in log for secret in self.host.secrets)
        written = self.outputs()
        context |= {f"steps.check.outputs.{name}": written.pop(name, "") for name in action["outputs"]}
        assert not written
        outputs = {name: expand(each["value"]) for name, each in action["outputs"].items()}
        return Run(status, log, outputs, (self.temp / "STEP_SUMMARY").read_text())

    def outputs(self):
        return dict(line.split("=", 1) for line in (self.temp / "OUTPUT").read_text().splitlines())

    def pretend_to_install(self):
        folder = self.temp / "defectguard-venv"
        venv.create(folder, symlinks=True)
        packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
        (packages / "checkout.pth").write_text("\n".join([str(ROOT), *site.getsitepackages()]))


@pytest.fixture
def host(repo, monkeypatch):
    with Host(repo) as server:
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("GITHUB_SERVER_URL", server.url)
        monkeypatch.setenv("GITHUB_API_URL", f"{server.url}/api")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def runner(host, tmp_path, make_repo):
    return Runner(host, tmp_path, make_repo)
