"""Optional dependencies."""

from collections.abc import Iterator
from contextlib import contextmanager

from defectguard.errors import DefectGuardError


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Wraps the imports of an extra, so that a missing one gives its install command."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise DefectGuardError(
            f'{purpose} needs the {extra} extra: run `pip install ".[{extra}]"` in a clone of defectguard, '
            f'or `pip install "defectguard[{extra}] @ git+URL"`'
        ) from error
