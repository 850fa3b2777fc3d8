"""Bytes to text, the same way in every layer."""

import webencodings


def decode(content: bytes) -> str:
    """UTF-8, or what a byte-order mark says. Other bytes become U+FFFD, which moves no line."""
    text: str = webencodings.decode(content, "utf-8")[0]
    return text


def split_lines(content: bytes) -> list[str]:
    """As a diff counts them: a lone CR ends one only in a file that has no LF."""
    text = decode(content).replace("\r\n", "\n")
    end = "\n" if "\n" in text else "\r"
    return text.removesuffix(end).split(end)
