"""The errors that reach a user as one message instead of a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class HarnessError(Exception):
    """Its text says what is wrong and, where we know, what to do."""


class InputError(HarnessError):
    """A file, option or scenario that cannot be used as given."""


class UnavailableError(InputError):
    """A method needs something that is not installed; the text gives the install command."""


class GenerationError(HarnessError):
    """A generator ran on valid input but could not make a code that scans."""


def suggestion(typed: str, valid: Iterable[str]) -> str:
    """The end of a message about an unknown name."""
    names = list(valid)
    completions = [name for name in names if name.startswith(f"{typed.lower()}_")]
    if nearest := completions or get_close_matches(typed.lower(), names, n=1, cutoff=0.5):
        return f"; did you mean {nearest[0]!r}?"
    return f"; choose from {', '.join(names)}" if names else ""
