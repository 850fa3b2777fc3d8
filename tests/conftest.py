import os
import random
import subprocess
from pathlib import Path

import pytest

START = 1_600_000_000
DAY = 86_400


class Repo:
    """A real git repository whose commits are a day apart unless told otherwise."""

    def __init__(self, path, *init_options):
        self.path = Path(path)
        self.time = START
        self.path.mkdir(parents=True, exist_ok=True)
        self.git("init", "-q", "-b", "main", *init_options)

    def git(self, *arguments, author="Ada", stdin=None):
        date = f"{self.time} +0000"
        identity = {"NAME": author, "EMAIL": f"{author.lower()}@example.com", "DATE": date}
        env = os.environ | {
            f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in identity.items()
        }
        done = subprocess.run(["git", *arguments], cwd=self.path, env=env, input=stdin, capture_output=True)
        assert done.returncode == 0, done.stderr + done.stdout
        return done.stdout.decode().strip()

    def write(self, files):
        """Text, bytes, or None to delete."""
        for name, content in files.items():
            file = self.path / name
            file.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                file.unlink()
            else:
                file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, name):
        return (self.path / name).read_text()

    def commit(self, message, files=None, *, author="Ada", days=1):
        self.write(files or {})
        self.time += days * DAY
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message, author=author)
        return self.git("rev-parse", "HEAD")

    def commit_quickly(self, commits, days):
        """Many commits of (message, author, files), through one git process."""
        stream = []
        for message, author, files in commits:
            self.time += days * DAY
            stream.append(f"commit refs/heads/main\ncommitter {author} <dev@example.com> {self.time} +0000\n")
            stream.append(f"data {len(message)}\n{message}\n")
            stream += [f"M 100644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files.items()]
        self.git("fast-import", "--quiet", stdin="".join(stream).encode())
        self.git("reset", "-q", "--hard")

    def edit(self, message, name, old, new, **options):
        assert old in self.read(name)
        return self.commit(message, {name: self.read(name).replace(old, new, 1)}, **options)


@pytest.fixture(autouse=True)
def _own_home(tmp_path_factory, monkeypatch):
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "cache"))


@pytest.fixture
def make_repo():
    return Repo


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "project")


@pytest.fixture
def function():
    """The source of a Python function with lines that no other function has."""

    def source(name, branches=2):
        body = "".join(
            f"    if value > {step}:\n        value += {name}_step_{step}\n" for step in range(branches)
        )
        return f"def {name}(value):\n{body}    return {name}_result(value)\n\n\n"

    return source


def varied(count, indent="    ", first=0):
    """Branches of two lines each, no two of one shape."""
    return "".join(
        f"{indent}if value > {step}:\n{indent}    go({'a, ' * step})\n"
        for step in range(first, first + count)
    )


@pytest.fixture
def flat_function():
    """The source of one that is complex by the numbers alone."""
    return lambda name, branches: f"def {name}(value):\n{varied(branches)}"


@pytest.fixture
def busy_repo(repo, function):
    """Three years of 40 modules. Fixes land in the first function of six of the smaller ones."""
    modules = {
        f"pkg/mod{index:02}.py": "".join(
            function(f"task{index}_{part}", 2 + index % 5) for part in range(2 + index // 8)
        )
        for index in range(40)
    }
    commits = []
    for step in range(180):
        index = 8 + step // 2 % 6 if step % 2 else step * 7 // 2 % 40
        name = f"pkg/mod{index:02}.py"
        target = f"task{index}_{0 if step % 2 else 1}_step_0"
        modules[name] = modules[name].replace(target, f"{target} + {step}")
        message = f"Fix wrong total in case {step}" if step % 2 else f"Extend step {step}"
        commits.append((message, f"Dev {step % 3}", {name: modules[name]} if step else dict(modules)))
    repo.commit_quickly(commits, days=6)
    return repo


@pytest.fixture
def half_made_change(repo, function):
    """reader.py is edited, and so far writer.py and a test have always changed with it."""
    files = {name: function(Path(name).stem) for name in ("reader.py", "writer.py", "tests/test_format.py")}
    versions = [{name: f"{text}VERSION = {step}\n" for name, text in files.items()} for step in range(30)]
    repo.commit_quickly([("Extend the format", "Ada", version) for version in versions], days=1)
    repo.write({"reader.py": function("reader", 3) + "VERSION = 30\n"})
    return repo


@pytest.fixture
def make_project(function):
    """Four years of 60 modules, in which fixes follow features at random."""

    def make(path, seed):
        project, rng = Repo(path), random.Random(seed)
        sizes = {f"pkg{index % 4}/mod{index}.py": rng.randint(1, 6) for index in range(60)}
        modules = {
            name: "".join(function(f"task{index}_{part}", rng.randint(1, 6)) for part in range(size))
            for index, (name, size) in enumerate(sizes.items())
        }
        appeal = [size * rng.expovariate(1) for size in sizes.values()]
        commits = []
        for step in range(300):
            [name] = rng.choices(list(modules), appeal)
            target = f"_{rng.randrange(sizes[name])}_step_0"
            modules[name] = modules[name].replace(target, f"{target} + {step}")
            message = f"Fix case {step}" if rng.random() < 0.5 else f"Extend step {step}"
            commits.append((message, f"Dev {step % 5}", {name: modules[name]} if step else dict(modules)))
        project.commit_quickly(commits, days=5)
        return project

    return make


@pytest.fixture
def made_up_sets(tmp_path):
    """Tables named like the papers', which may not be shipped. Defects follow branches more than size."""
    sets = {
        "aeeem": ("EQ JDT LC ML PDE", "ck_oo_numberOfLinesOfCode ck_oo_wmc ck_oo_numberOfMethods class"),
        "relink": ("apache safe zxing", "CountLineCode SumCyclomatic MaxCyclomatic isDefective"),
        "softlab": ("ar1 ar3 ar4 ar5 ar6", "executable_loc cyclomatic_complexity total_operators defects"),
    }
    rng = random.Random(0)
    for name, (projects, header) in sets.items():
        *metrics, label = header.split()
        (tmp_path / "made-up" / name).mkdir(parents=True)
        for project in projects.split():
            lines = [f"@relation {project}", *(f"@attribute {metric} numeric" for metric in metrics)]
            lines += [f"@attribute {label} {{buggy,clean}}", "@data"]
            unit = rng.uniform(10, 40)
            for row in range(60):
                buggy, size = row % 3 == 0, rng.gauss(0, 0.3)
                values = (round(unit * rng.lognormvariate(size + buggy * gap, 0.4)) for gap in (0.3, 1, 1))
                lines.append(",".join([*map(str, values), "buggy" if buggy else "clean"]))
            (tmp_path / "made-up" / name / f"{project}.arff").write_text("\n".join(lines) + "\n")
    return tmp_path / "made-up"
