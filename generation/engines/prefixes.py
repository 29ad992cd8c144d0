"""How much of a prompt another has already paid for."""

from collections.abc import Sequence
from itertools import pairwise


def shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    """The length of the common prefix. Bisection keeps the comparing in C."""
    low, high = 0, min(len(first), len(second))
    while low < high:
        middle = (low + high + 1) // 2
        if first[low:middle] == second[low:middle]:
            low = middle
        else:
            high = middle - 1
    return low


def prefix_tree_size(prompts: Sequence[Sequence[int]]) -> int:
    """The tokens left to compute when every shared prefix is computed once."""
    ordered = sorted(map(tuple, prompts))
    return sum(map(len, ordered)) - sum(shared_length(*pair) for pair in pairwise(ordered))
