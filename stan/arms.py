"""What the name of an arm says about it."""

ROUND1 = "round1"
ANCHOR_QUALITY = {"anchor_wrong": -1.5, "anchor_correct": 1.5}
DIRECTION = {"correct": 1, "mixed": 0, "wrong": -1}


def block_of(arm: str) -> str | None:
    """The kind of block that an arm shows, such as `peers`; None if it shows none."""
    block, _, context = arm.rpartition("_")
    return block if context in DIRECTION else None


def direction_of(arm: str) -> int:
    return DIRECTION.get(arm.rpartition("_")[2], 0)
