"""The task that asks a judge to score two answers."""

from generation.calls import Failure, Generate, Message, Reply
from generation.parsing import Verdict, read_verdict
from generation.prompts import Templates
from generation.tasks import Place, Row, Task


def read_scores(reply: Reply) -> Verdict | Failure:
    """The prompt asks for scores, and a bare winner cannot be averaged with them."""
    verdict = read_verdict(reply)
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
    return Task(
        place, Generate((Message("user", prompt),), max_tokens, temperature, seed), read_scores, columns
    )
