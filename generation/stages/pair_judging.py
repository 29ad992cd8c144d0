"""The task that asks a judge to score two answers."""

from functools import partial

from msgspec import UNSET

from generation.calls import Failure, Generate, Message, Reply
from generation.calls.tasks import Place, Row, Task
from generation.design.prompts import Templates
from generation.replies import Verdict, read_verdict
from generation.replies.form import SCORES_FIRST
from generation.replies.places import Asked

_LINES = "\nAssistant 1: <score>\nAssistant 2: <score>"
# A user's template may ignore `reasons_first`, so only the prompt's own last words say where the scores go.
_INSTRUCTIONS: dict[str, Asked] = {
    "Begin your reply with these two lines, then give your reasons:": "start",
    "Reply with only these two lines:": "start",
    "Then end your reply with these two lines:": "end",
}


def read_scores(reply: Reply, asked: Asked) -> Verdict | Failure:
    """The prompt asks for scores, and a bare winner cannot be averaged with them."""
    verdict = read_verdict(reply, asked)
    if isinstance(verdict, Verdict) and verdict.first_score is None:
        return Failure("no scores", "The reply names a winner but gives no scores.")
    return verdict


def verdict_task(
    templates: Templates,
    place: Place,
    question: str,
    answers: tuple[str, str],
    columns: Row,
    *,
    max_tokens: int,
    reasons_first: bool = False,
    temperature: float = 0.0,
    seed: int = 0,
) -> Task:
    first, second = answers
    prompt = templates.render(
        "pairwise", question=question, first_answer=first, second_answer=second, reasons_first=reasons_first
    )
    asked = next(
        (at for words, at in _INSTRUCTIONS.items() if prompt.rstrip().endswith(words + _LINES)), None
    )
    form = SCORES_FIRST if asked == "start" else UNSET
    request = Generate((Message("user", prompt),), max_tokens, temperature, seed, form)
    return Task(place, request, partial(read_scores, asked=asked), columns)
