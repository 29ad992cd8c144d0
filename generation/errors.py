"""The two errors that users see as a message and never as a traceback."""


class InputError(Exception):
    """The study or one of its files is wrong. The message says where, and what to do."""


class RunError(Exception):
    """The run cannot go on, although its input is valid."""
