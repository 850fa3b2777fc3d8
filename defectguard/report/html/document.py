"""Joins the markup, the styles, the scripts and the data into one file."""

import base64
import hashlib
import html
import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module, resources
from string import Template

from msgspec.structs import asdict

from defectguard import __version__
from defectguard.api.browsable.permalinks import Permalinks
from defectguard.extras import needs_extra
from defectguard.report.escaping import inert_json, printable


class Records(list[object]):
    """A long list, of which the page parses only the entries that it shows."""


@cache
def plotting_library() -> str:
    with needs_extra("html", "the HTML report"):
        return str(import_module("plotly.offline").get_plotlyjs())


def document(
    kind: str,
    subject: str,
    links: Permalinks | None,
    scripts: Sequence[str],
    data: Mapping[str, object],
    *,
    plots: bool = True,
) -> str:
    """`kind` names the page's markup and its last script. Scripts share one scope, in this order.

    They read an entry of `data` with `data(name)` or, if it is `Records`, with `record(name, index)`.
    """
    library = plotting_library() if plots else ""
    program = "\n".join(
        _asset(f"{name}.js") for name in ("elements", "links", "tables", "charts", "printing", *scripts, kind)
    )
    blocks = {**data, "links": asdict(links) | {"host": links.host._asdict()} if links else None}
    return Template(_asset("page.html")).substitute(
        script_hashes=f"{_hash(library)} {_hash(program)}",
        subject=html.escape(printable(subject)),
        kind=kind,
        version=__version__,
        credit="Charts by plotly.js." if plots else "",
        style="".join(_asset(f"{name}.css") for name in ("base", "parts", "narrow", "print")),
        body=_asset(f"{kind}.html"),
        data="\n".join(_data_block(name, value) for name, value in blocks.items()),
        library=library,
        program=program,
    )


def _asset(name: str) -> str:
    return (resources.files(__package__) / "assets" / name).read_text(encoding="utf-8")


def _hash(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


def _data_block(name: str, value: object) -> str:
    entries = value if isinstance(value, Records) else [value]
    lines = "\n".join(map(json.JSONEncoder(separators=(",", ":")).encode, entries))
    # Without a "<", no text can end the element or open a comment in it.
    text = inert_json(lines).replace("<", r"\u003c")
    return f'<script type="application/json" id="data-{name}">{text}</script>'
