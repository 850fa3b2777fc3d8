# mypy: disable-error-code="misc"
"""The object that lizard's readers report to."""

from typing import Any

from lizard_core.file_info_builder import FileInfoBuilder, NestingStack
from lizard_core.function_info import FunctionInfo

from defectguard.metrics.limits import check_nesting

_LONGEST_TEXT = 1000

FunctionInfo.is_confirmed = False  # until then it is a candidate, as each name between functions is


def _ends(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT // 4] + text[-_LONGEST_TEXT // 4 :]


class _NestingStack(NestingStack):
    def add_bare_nesting(self) -> None:
        check_nesting(len(self.nesting_stack))
        super().add_bare_nesting()

    def add_namespace(self, token: str) -> None:
        check_nesting(len(self.nesting_stack))
        super().add_namespace(token)

    @property
    def last_function(self) -> Any:
        """lizard's own walks the whole stack."""
        for nesting in reversed(self.nesting_stack):
            if isinstance(nesting, FunctionInfo):
                return nesting
        return None


class Context(FileInfoBuilder):
    """Unlike lizard's, it remembers where each decision was."""

    def __init__(self, filename: str) -> None:
        super().__init__(filename)
        self._nesting_stack = stack = _NestingStack()
        # Bound here, since lizard's delegation through __getattr__ is slow.
        self.with_namespace = stack.with_namespace
        self.add_bare_nesting = stack.add_bare_nesting
        self.tokens: list[str] = []
        self.comment_lines: set[int] = set()
        self.decisions: list[tuple[Any, int, int, int]] = []  # function, token index, line, amount

    @property
    def last_function(self) -> Any:
        return self._nesting_stack.last_function

    @property
    def current_nesting_level(self) -> int:
        return len(self._nesting_stack.nesting_stack)

    # A table in a macro's or a call's brackets reads as one endless signature, which lizard would copy
    # at every token. Only the ends of these strings matter.

    def parameter(self, token: str, name: str | None = None) -> None:
        function = self.current_function
        function.add_parameter(token[:_LONGEST_TEXT], name)
        if len(function.long_name) > _LONGEST_TEXT:
            function.long_name = _ends(function.long_name)
            function.full_parameters[-1] = _ends(function.full_parameters[-1])

    def add_to_long_function_name(self, text: str) -> None:
        function = self.current_function
        function.add_to_long_name(text)
        function.long_name = _ends(function.long_name)

    def add_to_function_name(self, text: str) -> None:
        function = self.current_function
        function.name, function.long_name = _ends(function.name + text), _ends(function.long_name + text)

    def confirm_new_function(self) -> None:
        """lizard forgets the decisions of a signature, such as the && of a reference."""
        super().confirm_new_function()
        self.current_function.is_confirmed = True
        while self.decisions and self.decisions[-1][0] is self.current_function:
            self.decisions.pop()

    def add_condition(self, inc: int = 1) -> None:
        self.current_function.cyclomatic_complexity += inc
        self.decisions.append((self.current_function, len(self.tokens) - 1, self.current_line, inc))
