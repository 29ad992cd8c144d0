"""Samples that are copies of one another, and so must not count as several."""

from collections import defaultdict
from collections.abc import Sequence

from generation.calls import Failure, Generate
from generation.calls.tasks import Task

REPEAT = Failure(
    "repeated sample",
    "This judge gives a prompt the same reply each time, so its samples are one sample. Set samples = 1.",
)
# Two fresh samples of this many words, at this temperature or more, are seldom the same.
_LONG, _WARM = 20, 0.5
_FEWEST_TO_TELL, _COPIED_SHARE = 4, 0.75


def fail_repeats(tasks: Sequence[Task]) -> None:
    """Equal replies stand unless the judge cannot sample: dropping honest ones would favour rare verdicts."""
    earlier: dict[tuple[str, str, str], set[str]] = defaultdict(set)
    copies: list[tuple[Task, bool]] = []
    long_were_copies: list[bool] = []
    for task in tasks:
        request, reply, columns = task.request, task.reply, task.columns or {}
        if not (isinstance(request, Generate) and reply and reply.text):
            continue
        text = f"{reply.thinking or ''} {reply.text}"
        seen = earlier[task.place.question_id, columns["first_system"], columns["second_system"]]
        if text in seen:
            copies.append((task, reply.seed_is_fixed or not request.temperature))
        if seen and request.temperature >= _WARM and len(text.split()) >= _LONG:
            long_were_copies.append(text in seen)
        seen.add(text)
    count = len(long_were_copies)
    judge_repeats = count >= _FEWEST_TO_TELL and sum(long_were_copies) >= _COPIED_SHARE * count
    for task, is_known in copies:
        if is_known or judge_repeats:
            task.value, task.failure = None, REPEAT
