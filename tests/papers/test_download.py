import hashlib
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from defectguard.datasets import download

DATA = Path(__file__).parents[3] / "shared" / "data"
FILES = {"AEEEM/EQ.arff": b"first\r\n", "Relink/safe.arff": b"second\n"}


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Serves tmp_path/served, and stands in for the public copy."""
    server = HTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=tmp_path / "served"))
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(download, "PUBLIC_COPY", f"http://127.0.0.1:{server.server_port}")
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def served(server, tmp_path, monkeypatch):
    for name, content in FILES.items():
        (tmp_path / "served" / name).parent.mkdir(parents=True)
        (tmp_path / "served" / name).write_bytes(content)
    checksums = {name: hashlib.sha256(content).hexdigest() for name, content in FILES.items()}
    monkeypatch.setattr(download, "CHECKSUMS", checksums)
    return tmp_path / "served"


def contents(folder):
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.glob("*/*")}


@pytest.mark.skipif(not DATA.is_dir(), reason="needs ../shared/data")
def test_the_checksums_are_those_of_the_papers_files(run, server, tmp_path):
    for name in ("AEEEM", "Relink", "SOFTLAB"):
        shutil.copytree(DATA / name.lower(), tmp_path / "served" / "mirror" / name)
    run("datasets", "download", "new/data", "--mirror", f"{download.PUBLIC_COPY}/mirror/")
    assert len(contents(tmp_path / "new/data")) == 13
    assert "on 6 pairs" in run("benchmark", "new/data", "--datasets", "relink", "--methods", "coral").out


def test_what_is_downloaded_can_be_benchmarked(run, server, made_up_sets, tmp_path, monkeypatch):
    for name in ("AEEEM", "Relink", "SOFTLAB"):
        shutil.copytree(made_up_sets / name.lower(), tmp_path / "served" / name)
    served = contents(tmp_path / "served")
    checksums = {name: hashlib.sha256(served[name]).hexdigest() for name in download.CHECKSUMS}
    monkeypatch.setattr(download, "CHECKSUMS", checksums)
    run("datasets", "download", "new/data", "--mirror", f"{download.PUBLIC_COPY}/")
    assert contents(tmp_path / "new/data") == contents(made_up_sets)
    assert "on 46 pairs" in run("benchmark", "new/data", "--methods", "manualdown").out


@pytest.mark.parametrize(("sent", "cause"), [(b"sec", "checksum differs"), (None, "404")])
def test_a_failed_download_leaves_no_bad_file_and_can_be_resumed(run, served, tmp_path, sent, cause):
    second = served / "Relink/safe.arff"
    second.write_bytes(sent) if sent else second.unlink()
    assert cause in run("datasets", "download", "data", status=2).err
    assert contents(tmp_path / "data") == {"aeeem/EQ.arff": b"first\r\n"}

    second.write_bytes(b"second\n")
    (served / "AEEEM/EQ.arff").unlink()
    lines = run("datasets", "download", "data").out.splitlines()
    assert [line.split()[0] for line in lines] == ["verified", "downloaded", "Next:"]
    assert contents(tmp_path / "data") == {"aeeem/EQ.arff": b"first\r\n", "relink/safe.arff": b"second\n"}


def test_an_edited_file_is_not_overwritten(run, served, tmp_path):
    run("datasets", "download", "data")
    (tmp_path / "data/aeeem/EQ.arff").write_text("mine")
    assert "is not the published file" in run("datasets", "download", "data", status=2).err
    assert (tmp_path / "data/aeeem/EQ.arff").read_text() == "mine"


def test_a_silent_server_is_given_up(run, server, served, monkeypatch):
    server.shutdown()
    monkeypatch.setattr(download, "TIMEOUT", 0.05)
    assert "timed out" in run("datasets", "download", "data", status=2).err


def test_bad_places_are_named(run, served, tmp_path):
    (tmp_path / "file").touch()
    assert "cannot write file" in run("datasets", "download", "file", status=2).err
    assert "http or https" in run("datasets", "download", "data", "--mirror", "served", status=2).err
