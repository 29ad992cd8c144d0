"""Fuzz the reply parser for crashes, scores off the scale, leaks from thinking, and slow patterns.

    pip install atheris
    python -m benchmarks.fuzz_replies -max_total_time=60

Coverage cannot see inside a regular expression, so inputs are spelt in the parser's own vocabulary.
"""

import sys
import time
from heapq import nlargest
from itertools import product

import atheris

with atheris.instrument_imports(include=["generation"]):
    from generation.calls import Failure, Reply
    from generation.replies import read_label, read_verdict
    from generation.replies.thinking import has_mark

WORDS = [
    *"\n \"'`“*_#>|:=/.,;-()[]{}?148",
    *("10", "7.5", "```", "<think>", "</think>", "Assistant 1: ", "Assistant 2: ", "Assistant 1: 8\n"),
    *("Rating: ", "Score: 4. ", "Final score: ", "[RESULT] ", "\\boxed{", "I give it a ", " out of "),
    *("Output (a)", " is better", "Therefore, ", "based on a ", "[[B]]", "[The Start of it]", "scores are "),
    *("Verdict: ", '{"score": ', "<|channel>thought", "<channel|>", " <think>", "Assistant 1:\n"),
]
RATINGS = ("1", "2", "3", "4", "5")
LONG = 10_000  # characters; at this length a quadratic pattern takes seconds
SHORT, SUSPECTS = 1_000, 50
SLOW_SECONDS = 0.5


def check(text: str) -> float:
    """The processor time that the text took to read."""
    start = time.process_time()
    verdict, label = read_verdict(Reply(text)), read_label(Reply(text), RATINGS)
    seconds = time.process_time() - start
    assert seconds < SLOW_SECONDS, f"{seconds:.1f} s for {text[:80]!r}"
    assert isinstance(label, Failure) or label.index in range(5)
    if not isinstance(verdict, Failure):
        assert all(score is None or 1 <= score <= 10 for score in (verdict.first_score, verdict.second_score))
    return seconds


def fuzz(data: bytes) -> None:
    text = "".join(WORDS[byte % len(WORDS)] if byte >= 128 else chr(byte) for byte in data)
    check(text)
    assert isinstance(read_verdict(Reply(f"<think>{text}</think>")), Failure) or has_mark(text)


def slowest_loop() -> tuple[float, str]:
    """Models that go wrong repeat themselves, so try every pair of words over and over.

    All of them at full length would take minutes, which -max_total_time does not cover.
    """
    loops = map("".join, product(WORDS, repeat=2))
    suspects = nlargest(SUSPECTS, loops, key=lambda loop: check(loop * (SHORT // len(loop))))
    return max((check(loop * (LONG // len(loop))), loop) for loop in suspects)


if __name__ == "__main__":
    print(f"Timing {len(WORDS) ** 2:,} repetitive replies before the fuzzing starts.", flush=True)
    seconds, loop = slowest_loop()
    print(
        f"Slowest at {LONG:,} characters: {seconds:.3f} s, for {loop!r}",
        flush=True,
    )
    atheris.Setup([*sys.argv, "-seed=1", "-max_len=200"], fuzz)
    atheris.Fuzz()
