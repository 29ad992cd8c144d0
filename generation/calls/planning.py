"""Count the calls and tokens that a study still needs, without making any."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from generation.calls import Entail, Generate, Request
from generation.calls.budget import token_cost
from generation.calls.runner import Runner
from generation.calls.tasks import Step, Task
from generation.design.models import ModelSettings
from generation.engines.opening import token_encoder
from generation.engines.prefixes import prefix_tree_size
from generation.experiment import Experiment
from generation.stages import STAGES

SAMPLED_QUESTIONS = 24  # tokenizing every prompt of a large study would take minutes
USUAL_REPLY_TOKENS = 80
USUAL_THINKING_TOKENS = 1000
CHARACTERS_PER_TOKEN = 4


class StepPlan(NamedTuple):
    calls: float = 0
    prompt_tokens: float = 0
    shared_prompt_tokens: float = 0
    reply_tokens: float = 0
    cost: float = 0


def plan_steps(
    experiment: Experiment,
    models: Mapping[str, ModelSettings],
    runner: Runner,
    reply_tokens: Mapping[Step, float],
    room_to_think: Mapping[str, int],
) -> dict[Step, StepPlan]:
    """`reply_tokens` is the mean length of a reply, for the steps that have run before."""
    calls: dict[Step, int] = defaultdict(int)
    samples: dict[Step, list[Request]] = defaultdict(list)
    stride = max(1, max(len(experiment.cases), len(experiment.contests)) // SAMPLED_QUESTIONS)
    positions: dict[Step, dict[tuple[object, ...], int]] = defaultdict(dict)
    counted: set[str] = set()

    def expected_reply(step: Step, request: Request) -> float:
        """With its thinking, which is billed."""
        room = room_to_think[step.model]
        thinking = min(room, USUAL_THINKING_TOKENS)
        if isinstance(request, Generate):
            usual = min(request.max_tokens, USUAL_REPLY_TOKENS) + thinking
            return min(request.max_tokens + room, reply_tokens.get(step, usual))
        return reply_tokens.get(step, models[step.model].can.charge + thinking)

    def expected_answer(step: Step, request: Request) -> int:
        """Without its thinking, which no later prompt holds."""
        if not isinstance(request, Generate):
            return 0
        thinks = room_to_think[step.model]
        return int(min(request.max_tokens, USUAL_REPLY_TOKENS) if thinks else expected_reply(step, request))

    def resolve(step: Step, tasks: Sequence[Task]) -> None:
        runner.recall(step, tasks)
        for task in tasks:
            if not task.needs_call:
                continue
            if task.key not in counted:
                counted.add(task.key)
                calls[step] += 1
                if positions[step].setdefault(task.place[:2], len(positions[step])) % stride == 0:
                    samples[step].append(task.request)
            # A stand-in that differs from every other, so that later steps are counted in full.
            words = max(0, expected_answer(step, task.request) - 8)
            STAGES[step.stage].pretend(task, task.key[:8] + " the" * words)

    for batch, steps in experiment.batches(experiment.steps, resolve):
        counted.clear()
        for step in steps:
            batch.tasks(step)

    encoder_of = cache(token_encoder)
    plans = dict.fromkeys(experiment.steps, StepPlan())
    for step, sample in samples.items():
        model, scale = models[step.model], calls[step] / len(sample)
        prompt, shared = (scale * count for count in _prompt_tokens(sample, encoder_of(model)))
        reply = calls[step] * expected_reply(step, sample[0])
        plans[step] = StepPlan(calls[step], prompt, shared, reply, token_cost(model, prompt, reply))
    return plans


def _prompt_tokens(
    requests: Sequence[Request], encode: Callable[[Request], list[int]] | None
) -> tuple[float, float]:
    """Before and after prefix sharing, which neither an API nor a classifier offers."""
    if encode is None:
        messages = (
            message for request in requests if not isinstance(request, Entail) for message in request.messages
        )
        tokens = sum(len(message.content) for message in messages) / CHARACTERS_PER_TOKEN
        return tokens, tokens
    prompts = [encode(request) for request in requests]
    tokens = sum(map(len, prompts))
    return tokens, tokens if isinstance(requests[0], Entail) else prefix_tree_size(prompts)
