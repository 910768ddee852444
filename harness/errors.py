"""The errors that reach a user as one message instead of a traceback."""


class HarnessError(Exception):
    """Its text says what is wrong and, where we know, what to do."""


class InputError(HarnessError):
    """A file, option or scenario that cannot be used as given."""


class UnavailableError(InputError):
    """A method needs something that is not installed; the text gives the install command."""


class GenerationError(HarnessError):
    """A generator ran on valid input but could not make a code that scans."""
