"""What can go wrong between Python and Stan."""


class StanError(Exception):
    """CmdStan cannot be installed, or cannot build or start a program. The message says what to do."""


class FitError(Exception):
    """One fit gave no estimates. It becomes the `reason` of a fit that did not pass."""
