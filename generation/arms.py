"""The names of the experiment's arms."""

from collections.abc import Collection

ROUND1 = "round1"
NO_PEER = "no_peer"
ANCHOR_CORRECT = "anchor_correct"
ANCHOR_WRONG = "anchor_wrong"
CONTEXTS = ("correct", "mixed", "wrong")
BLOCKS = ("content", "repeated", "peers", "authority")
OPTIONAL_BLOCKS = ("repeated", "authority")


def revision_arms(extra: Collection[str] = ()) -> tuple[str, ...]:
    """The Round 2 arms of a study that has these optional blocks."""
    blocks = [block for block in BLOCKS if block not in OPTIONAL_BLOCKS or block in extra]
    return (NO_PEER, *(f"{block}_{context}" for block in blocks for context in CONTEXTS))


ANSWER_ARMS = (ROUND1, *revision_arms(OPTIONAL_BLOCKS))
ANCHOR_ARMS = (ANCHOR_CORRECT, ANCHOR_WRONG)
