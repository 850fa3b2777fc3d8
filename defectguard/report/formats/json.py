"""Any result as one JSON object."""

import json
import re

import msgspec

from defectguard.report.escaping import inert_json

SCHEMA_VERSION = 1
_BEYOND_ASCII = re.compile(r"[^\x00-\x7e]+")


def render(result: msgspec.Struct) -> str:
    """A line for each field and for each item of a list: full indentation would double a large report."""
    pieces = [f'{{\n  "schema_version": {SCHEMA_VERSION}']
    for name, value in msgspec.structs.asdict(result).items():
        pieces.append(f',\n  "{name}": ')
        if value and isinstance(value, list):
            pieces += (f"{',' if index else '['}\n    {_encode(item)}" for index, item in enumerate(value))
            pieces.append("\n  ]")
        else:
            pieces.append(_encode(value))
    return "".join([*pieces, "\n}\n"])


def _encode(value: object) -> str:
    """Pure ASCII, so that it survives any console's encoding."""
    try:
        text = msgspec.json.encode(value).decode()
    except UnicodeEncodeError:  # a file name that is not UTF-8, which only the slower encoder can spell
        text = json.dumps(msgspec.to_builtins(value))
    if not text.isascii():
        text = _BEYOND_ASCII.sub(lambda match: json.dumps(match[0])[1:-1], text)
    return inert_json(text)
