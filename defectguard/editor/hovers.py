"""What a hover says, in the markup that the editor asked for."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from lsprotocol import types

from defectguard.api.results import Explanation, FunctionRisk
from defectguard.api.trees.next_steps import function_step
from defectguard.editor.views import chance, evidence
from defectguard.report import phrases
from defectguard.report.escaping import markdown_code, markdown_text, printable

_MOST_LISTED = 3  # a hover shares its window with those of other servers


class _Markup(NamedTuple):
    kind: types.MarkupKind
    text: Callable[[str], str]
    verbatim: Callable[[str], str]
    strong: Callable[[str], str]


def _markdown_verbatim(words: str) -> str:
    """Neovim shows the backslashes of escaped text. A code span needs none, except a table's for a pipe."""
    return markdown_text(words) if "|" in words else markdown_code(words)


_PLAIN = _Markup(types.MarkupKind.PlainText, printable, printable, str)
_MARKDOWN = _Markup(types.MarkupKind.Markdown, markdown_text, _markdown_verbatim, "**{}**".format)


def hover(function: FunctionRisk | None, explained: Explanation, kinds: Sequence[str]) -> types.MarkupContent:
    """Of a function, or else of the whole file. `kinds` are the editor's, the preferred one first."""
    markup = _MARKDOWN if kinds and kinds[0] == _MARKDOWN.kind else _PLAIN
    blocks = [*_function_blocks(function, explained, markup)] if function else []
    if not function or function.level != "low":
        blocks += _file_blocks(explained, markup, with_step=not function)
    else:
        blocks.append(_file_standing(explained, markup))
    return types.MarkupContent(markup.kind, "\n\n".join(blocks))


def _function_blocks(function: FunctionRisk, explained: Explanation, markup: _Markup) -> Iterator[str]:
    level = markup.strong(f"{function.level} risk")
    yield f"{markup.verbatim(function.name)}: {level}{chance(function)}: {evidence(function)}."
    if function.level != "low":
        yield _step(function_step(function, explained.fixes, explained.history).words, markup)


def _step(step: str, markup: _Markup) -> str:
    return f"{markup.strong('Next step:')} {markup.text(step)}"


def _file_standing(explained: Explanation, markup: _Markup) -> str:
    level = markup.strong(f"{explained.file.level} risk")
    return f"{markup.verbatim(explained.file.path)}: {level}. {markup.text(phrases.standing(explained))}"


def _file_blocks(explained: Explanation, markup: _Markup, *, with_step: bool) -> Iterator[str]:
    yield _file_standing(explained, markup)
    if explained.file.reasons:
        yield "\n".join(f"- {markup.text(reason)}" for reason in explained.file.reasons)
    if fixes := explained.fixes[:_MOST_LISTED]:
        yield phrases.heading_of_part("Latest fixes to the file", _MOST_LISTED, len(explained.fixes)) + ":"
        yield "\n".join(f"- {fix.commit[:7]} {fix.date} {markup.verbatim(fix.subject)}" for fix in fixes)
    if companions := explained.changes_with[:_MOST_LISTED]:
        yield f"Usually changes with {', '.join(markup.verbatim(each.path) for each in companions)}."
    if with_step:
        yield _step(explained.next_step, markup)
    yield markup.text(phrases.history(explained.history))
