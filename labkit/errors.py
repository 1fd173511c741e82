"""The error that commands print as one line, with no traceback."""


class InputError(ValueError):
    """Something the user gave us cannot be used. The message is one line: what, and why."""
