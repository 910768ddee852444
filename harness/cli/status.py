from enum import IntEnum


class Status(IntEnum):
    """The command's exit status."""

    DONE = 0
    FAILED = 1  # a check, a comparison or a requirement
    BAD_INPUT = 2
    SOME_ERRORS = 3
