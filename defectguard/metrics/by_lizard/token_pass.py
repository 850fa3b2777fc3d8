"""The one pass over a file's tokens. It stands in for lizard's chain of token processors."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from lizard_core.file_analyzer import _fold_wrapped_type_argument, preprocessing
from lizard_languages.token_pattern import is_grouped_type_argument_token

from defectguard.metrics.by_lizard.cognitive import cognitive_counter
from defectguard.metrics.by_lizard.readers import PREPROCESSED, language_key, raw_tokens, reader_for
from defectguard.metrics.by_lizard.repairs import BlankedLines, unmark_comparisons
from defectguard.metrics.limits import UnmeasurableError
from defectguard.metrics.reading import Flow

_STRING = re.compile(r"""[rRuUbB]{0,2}["'`]""")


class TokenPass:
    """What lizard's reader found in a source text. Lines count from 1."""

    def __init__(self, source: str, lines: list[str], suffix: str) -> None:
        reader = reader_for(suffix)
        self.language = language_key(reader)
        self.context = reader.context
        self.tokens: list[str] = self.context.tokens
        # From this token on, this function was current. Many are candidates that came to nothing.
        self.runs: list[tuple[int, Any]] = []
        self.line_tokens: dict[int, int] = {}
        self.comment_lines: set[int] = self.context.comment_lines
        self.outside: defaultdict[int, Flow] = defaultdict(Flow)
        counter = cognitive_counter(reader, lines)
        tokens = preprocessing(raw_tokens(reader, source), reader)
        for _ in reader(self._record(tokens, reader, counter), reader):
            pass
        counter.finish()
        self._note_outside(len(lines))
        self._check_finished()
        if self.language in PREPROCESSED:
            unmark_comparisons(self.tokens)

    def _note_outside(self, line: int) -> None:
        """Move what lizard has counted outside functions to the line that caused it."""
        outside, flow = self.context.global_pseudo_function, self.outside[line]
        flow.cognitive += outside.cognitive_complexity
        flow.nesting = max(flow.nesting, outside.deepest_nesting)
        outside.cognitive_complexity = outside.deepest_nesting = 0

    def _check_finished(self) -> None:
        """A string or function that is still open at the end has swallowed the code after it."""
        last = self.tokens[-1] if self.tokens else ""
        if last.endswith("\n") and _STRING.match(last):
            line = self.context.current_line - last.count("\n")
            raise UnmeasurableError(f"found no end to the string at line {line}")
        context = self.context
        finished = {context.global_pseudo_function, None, *context.fileinfo.function_list}
        still_open = [context.last_function, *context.stacked_functions]
        if context.stacked_functions:
            still_open.append(context.current_function)
        if starts := [function.start_line for function in still_open if function not in finished]:
            raise UnmeasurableError(f"found no end to the function at line {min(starts)}")

    def _record(self, stream: Iterable[str], reader: Any, counter: Any) -> Iterator[str]:
        """Pass the code tokens on to the reader. This loop is where a scan spends its time."""
        context, tokens, line_tokens = self.context, self.tokens, self.line_tokens
        comment_in, conditions, keeps_spaces = (
            reader.get_comment_from_token,
            reader.conditions,
            reader.keeps_spaces,
        )
        count_cognitive = counter.process
        counts_everywhere = not counter.gated  # in C and its like, it looks only at bodies
        outside = context.global_pseudo_function
        plain: set[str] = set()  # tokens already seen to be code, on one line, and no decision
        function = None
        context.current_line = line = 1
        line_start = 0
        newline = True
        for token in stream:
            if token not in plain:
                if token == "\n":
                    if not newline:
                        line_tokens[line] = len(tokens) - line_start
                    if outside.cognitive_complexity:
                        self._note_outside(line)
                    line_start = len(tokens)
                    context.current_line = line = context.current_line + 1
                    newline = True
                    continue
                breaks = token.count("\n")
                if comment_in(token) is not None:
                    if not isinstance(token, BlankedLines):
                        self.comment_lines.update(range(line, line + breaks + (token[-1] != "\n")))
                    if breaks:
                        if not newline:
                            line_tokens[line] = len(tokens) - line_start
                        if hasattr(reader, "multiline_comment"):
                            reader.multiline_comment(breaks)
                        line_start = len(tokens)
                        context.current_line = line = context.current_line + breaks
                        newline = True
                    continue
                if keeps_spaces and token.isspace():
                    yield count_cognitive(token)
                    continue
                if breaks:
                    line_tokens[line] = len(tokens) - line_start + 1
                    line_start = len(tokens) + 1
                    context.current_line = line = context.current_line + breaks
                    newline = True
                    if is_grouped_type_argument_token(token):
                        token = _fold_wrapped_type_argument(token)[0]
                elif token not in conditions:
                    plain.add(token)
            if context.current_function is not function:
                function = context.current_function
                self.runs.append((len(tokens), function))
            function.end_line = line
            context.newline = newline
            newline = False
            tokens.append(token)
            if token in conditions and not getattr(token, "is_member_name", False):
                context.add_condition()
            yield count_cognitive(token) if counts_everywhere or function.is_confirmed else token
        if not newline:
            line_tokens[line] = len(tokens) - line_start
