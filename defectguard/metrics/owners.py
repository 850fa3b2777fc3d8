"""Which function each line belongs to. Scores, history and the gate must all agree on it."""

from defectguard.metrics.records import ANONYMOUS, Outline

NO_FUNCTION = -1


def line_owners(outline: Outline) -> list[int]:
    """For each line, counted from 0, the position of its innermost function in the outline.

    The first and last line of a callback stay with the function that holds it.
    """
    owners = [NO_FUNCTION] * len(outline.line_tokens)
    for index, function in enumerate(outline.functions):  # outer functions come first
        start, end = function.start_line - 1, function.end_line
        if function.name == ANONYMOUS and owners[start] != NO_FUNCTION:
            start, end = start + 1, max(end - 1, start + 1)
        owners[start:end] = [index] * (end - start)
    return owners
