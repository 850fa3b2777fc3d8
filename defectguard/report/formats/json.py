"""Any result as one JSON object."""

import json
import re
from collections.abc import Iterator
from itertools import islice

import msgspec

from defectguard.report.escaping import inert_json

SCHEMA_VERSION = 1
_ITEMS_A_PIECE = 500
_BEYOND_ASCII = re.compile(r"[^\x00-\x7e]+")


def render(result: msgspec.Struct) -> str:
    return "".join(pieces(result))


def pieces(result: msgspec.Struct) -> Iterator[str]:
    """A line for each field and for each item of a list: full indentation would double a large report.

    A list that is not empty may be an iterator, so that a large report is never held whole.
    """
    yield f'{{\n  "schema_version": {SCHEMA_VERSION}'
    for name, value in msgspec.structs.asdict(result).items():
        yield f',\n  "{name}": '
        if value and isinstance(value, list | Iterator):
            items, opening = iter(value), "["
            while some := list(islice(items, _ITEMS_A_PIECE)):
                yield f"{opening}\n    " + ",\n    ".join(map(_encode, some))
                opening = ","
            yield "\n  ]"
        else:
            yield _encode(value)
    yield "\n}\n"


def _encode(value: object) -> str:
    """Pure ASCII, so that it survives any console's encoding."""
    try:
        text = msgspec.json.encode(value).decode()
    except UnicodeEncodeError:  # a file name that is not UTF-8, which only the slower encoder can spell
        text = json.dumps(msgspec.to_builtins(value))
    if not text.isascii():
        text = _BEYOND_ASCII.sub(lambda match: json.dumps(match[0])[1:-1], text)
    return inert_json(text)
