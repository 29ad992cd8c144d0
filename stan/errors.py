"""What can go wrong between Python and Stan."""


class StanError(Exception):
    """CmdStan cannot be installed, or cannot build, start or finish a program. Says what to do."""


class FitError(Exception):
    """One fit gave no estimates. It becomes the `reason` of a fit that did not pass."""
