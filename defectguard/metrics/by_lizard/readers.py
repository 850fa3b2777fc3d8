# mypy: disable-error-code="misc, untyped-decorator"
"""lizard's reader for a suffix, mended, and the tokens to feed it."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, filterfalse, takewhile
from typing import Any

from lizard_languages import (
    CLikeReader,
    GDScriptReader,
    KotlinReader,
    ObjCReader,
    get_reader_for,
)
from lizard_languages.clike import _C_LINE_COMMENT, CLikeNestingStackStates
from lizard_languages.clike_brackets import COLON_PUNCTUATION
from lizard_languages.clike_states import CppStates
from lizard_languages.code_reader import CodeStateMachine
from lizard_languages.kotlin import _COMMON_TOKENS, _KOTLIN_TOKENS, _flatten_nested_comments
from lizard_languages.token_pattern import compiled_token_pattern

from defectguard.metrics.by_lizard import repairs
from defectguard.metrics.by_lizard.context import Context

PREPROCESSED = frozenset({"cpp", "objectivec"})

# These are tried before lizard's patterns. The commonest tokens come first, for speed.
_C_TOKENS = r"|[A-Za-z_]\w*|[(),;{}\[\]\n]|[^\S\n]+|~ " + repairs.STRAY_QUOTES + repairs.DIRECTIVE
_C_OTHER_TOKENS = r"|(?:\d*\.\d+|\d+\.)(?:[eE][-+]?\d+)?" + _C_LINE_COMMENT + COLON_PUNCTUATION
_NO_CLASS_HEAD = frozenset(";()=*&[")
_BLOCK_TOKENS = frozenset({"{", "}", "class", "namespace", "struct", "template", "union"})


class _CppStates(CppStates):
    """Takes `f() const LOCKS_EXCLUDED(mu) {` for a function named f."""

    def _state_dec_to_imp(self, token: str) -> None:
        if token in ("override", "final"):
            return
        name = self.context.current_function.unqualified_name
        if (token.isupper() or token == "__attribute__") and not name.isupper() and name[:2] != "__":
            self._annotation = token
            self._state = self._state_annotation
        else:
            super()._state_dec_to_imp(token)

    def _state_annotation(self, token: str) -> None:
        if token == "(":
            self._state = self._state_throw
        elif token in (":", "override", "final", "noexcept") or (token.isupper() and token.isidentifier()):
            self._state = self._state_dec_to_imp
        else:
            super()._state_dec_to_imp(self._annotation)
        self._state(token)


class _CppNestingStates(CLikeNestingStackStates):
    """Takes `class EXPORT Name {` for a class named Name, and leaves namespaces out of names."""

    _keyword = ""

    def _read_namespace(self, token: str) -> None:
        self._keyword = self.last_token
        super()._read_namespace(token)

    @CodeStateMachine.read_until_then(")({;")
    def _read_namespace_name(self, token: str, saved: list[str]) -> None:
        self._state = self._state_global
        if token == "{":
            words = list(takewhile(lambda word: word not in ("<", ":", "final", "["), saved))
            while len(words) > 1 and words[0].isupper() and words[1].isidentifier():
                del words[0]
            self.context.add_namespace("" if self._keyword == "namespace" else "".join(words))


def _opens_class(tokens: list[str]) -> bool:
    """The brace of `struct Point p{1, 2}` does not."""
    head = list(takewhile(lambda token: token not in ("class", "struct"), reversed(tokens)))
    return len(head) <= 2 or ":" in head or "final" in head


@cache
def _after_spaces(token: re.Pattern[str]) -> re.Pattern[str]:
    return re.compile(rf"[^\S\n]*+({token.pattern})", token.flags)


class _CppReader(CLikeReader):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        references = self.parallel_states[2]  # type: ignore[has-type]
        self.parallel_states = (_CppStates(context), _CppNestingStates(context), references)

    def generate_tokens(self, source: str) -> Any:
        """As lizard's, without spaces. Only raw strings need a group, which `findall` would return."""
        if 'R"' in source:
            return [
                token
                for token in super().generate_tokens(source, _C_TOKENS)
                if token == "\n" or token.strip()
            ]
        return _after_spaces(compiled_token_pattern(_C_TOKENS + _C_OTHER_TOKENS, source)).findall(source)

    def _preprocess(self, tokens: Iterable[str], branches: Any) -> Iterator[str]:
        """As lizard's, which here sees only the tokens that it changes."""
        listed = list(tokens)
        distinct = set(listed)
        if " " in distinct:  # of code that was blanked
            listed = list(filterfalse({" "}.__contains__, listed))
        special = {token for token in distinct if token[0] == "#" or token == "~"}
        pieces: list[Iterable[str]] = []
        end = 0
        for start in repairs.places(listed, special):
            if start >= end:
                pieces.append(listed[end:start])
                end = start + (2 if listed[start] == "~" else 1)  # a destructor's name follows
                pieces.append(super()._preprocess(listed[start:end], branches))
        return chain(*pieces, listed[end:])

    def __call__(self, tokens: Iterable[str], reader: Any) -> Iterator[str]:
        """As lizard's, but a local class is read for its methods, and idle machines are left alone."""
        declarations, nesting, references = self.parallel_states
        declare, nest, refer = (machine.__call__ for machine in self.parallel_states)
        between_blocks = nesting._state_global
        nesting_idle, in_body, in_class_head = True, False, False
        suspended: list[tuple[int, Any, Any]] = []  # by each local class: the depth, machine and function
        has_references = not self.context.fileinfo.filename.endswith(".c")
        depth = 0
        for token in tokens:
            if token in _BLOCK_TOKENS:
                nesting_idle = False
                if token == "{":
                    if in_class_head and _opens_class(self.context.tokens):
                        suspended.append((depth, declarations, self.context.current_function))
                        declarations = _CppStates(self.context)
                        declare = declarations.__call__
                    depth += 1
                elif token == "}":
                    depth -= 1
                    if suspended and suspended[-1][0] == depth:
                        _, declarations, self.context.current_function = suspended.pop()
                        declare = declarations.__call__
                        declare("{")  # which it missed
                in_class_head = in_body and token in ("class", "struct")
                in_body = False
            elif in_class_head and token in _NO_CLASS_HEAD:
                in_class_head = False
            if not in_body:
                declare(token)
                in_body = declarations._state == declarations._state_imp
            if not nesting_idle:
                nest(token)
                nesting_idle = nesting._state == between_blocks
            if has_references:
                refer(token)
            yield token
        declarations.statemachine_before_return()
        references.statemachine_before_return()


class _ObjCReader(ObjCReader):
    def generate_tokens(self, source: str) -> Any:
        return super().generate_tokens(source, repairs.STRAY_QUOTES + repairs.DIRECTIVE)


class _KotlinReader(KotlinReader):
    def generate_tokens(self, source: str) -> Any:
        """As lizard's, without spaces where no template or raw string needs its slower way."""
        if "${" in source or '"""' in source or '$$"' in source or "#" in source:
            return super().generate_tokens(source)
        source = _flatten_nested_comments(source)
        return _after_spaces(compiled_token_pattern(_COMMON_TOKENS + _KOTLIN_TOKENS, source)).findall(source)

    def __call__(self, tokens: Iterable[str], reader: Any) -> Iterator[str]:
        """As lizard's, with less work for each token, and a `;` for a last declaration that has no body."""
        tokens = chain(tokens, ";")
        return self._read(tokens) if self._templates is None else super().__call__(tokens, reader)

    def _read(self, tokens: Iterable[str]) -> Iterator[str]:
        (states,) = self.parallel_states
        read = states.__call__
        for token in tokens:
            read(token)
            yield token
        states.statemachine_before_return()


class _GDScriptReader(GDScriptReader):
    def generate_tokens(self, source: str) -> Iterator[str]:
        """Without comments, which lizard would hold back until the next statement."""
        for token in super().generate_tokens(source):
            if token[0] == "#":
                self.context.comment_lines.add(self.context.current_line)
            else:
                yield token


_MENDED = {
    CLikeReader: _CppReader,
    GDScriptReader: _GDScriptReader,
    KotlinReader: _KotlinReader,
    ObjCReader: _ObjCReader,
}


@cache
def _reader_class(filename: str) -> Any:
    reader = get_reader_for(filename)
    return _MENDED.get(reader, reader)


def reader_for(suffix: str) -> Any:
    filename = "file" + suffix
    return _reader_class(filename)(Context(filename))


def language_key(reader: Any) -> str:
    key: str = reader.language_names[0].lower()
    return key


def raw_tokens(reader: Any, source: str) -> Iterable[str]:
    language = language_key(reader)
    for mend_source in repairs.OF_SOURCE.get(language, ()):
        source = mend_source(source)
    tokens: Iterable[str] = reader.generate_tokens(source)
    if language not in repairs.OF_TOKENS:
        return tokens
    tokens = list(tokens)
    for mend_tokens in repairs.OF_TOKENS[language]:
        mend_tokens(tokens)
    return iter(tokens)
