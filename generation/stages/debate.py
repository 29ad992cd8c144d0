"""A debate's turns. In each round all agents read the round before; beside it they are asked again alone."""

from collections.abc import Iterator, Sequence

from generation.calls import Failure, Generate, Message
from generation.calls.tasks import NOT_RUN, Place, Row, Skipped, Step, Task
from generation.design.blocks import candidates, debate_statements
from generation.design.debate import ALONE, DEBATE, TURN, Agent, confederate_names, round_arm, round_stage
from generation.design.study import Study
from generation.errors import InputError
from generation.stages.answers import Answering, answer_task, first_chat, question_prompt, revision_prompt
from generation.stages.batch import Batch, Case

NO_EARLIER_TURN = Failure("no earlier turn", "The agent's turn in an earlier round failed.")
NO_PEERS = Failure("no peers", "Every other agent's turn in the round before failed.")


class DebateRound(Answering):
    """A stage for each round, since every agent waits for all the others."""

    def __init__(self, number: int) -> None:
        self.number, self.name, self.title = number, round_stage(number), f"Debate round {number}"
        self.templates = ("block", "revision") if number else ("question",)

    def actors(self, study: Study) -> Sequence[str]:
        return (
            list(dict.fromkeys(study.debate.agents))
            if study.debate and self.number <= study.debate.rounds
            else []
        )

    def needs(self, study: Study, actor: str) -> list[Step]:
        return list(DebateRound(self.number - 1).steps(study)) if self.number else []

    def tasks(self, batch: Batch, actor: str) -> Iterator[Task | Skipped]:
        earlier = {task.place: task for step in self.needs(batch.study, actor) for task in batch.tasks(step)}
        for case in batch.cases:
            for agent in (agent for agent in batch.study.agents if agent.actor == actor):
                if self.number:
                    yield from (self._revision(batch, case, agent, side, earlier) for side in (DEBATE, ALONE))
                else:
                    place = case.place(agent.name, round_arm(DEBATE, 0))
                    yield _turn(batch, agent, place, first_chat(batch, case, agent.variant), None)

    def review(self, tasks: Sequence[Task]) -> None:
        given = set()
        for task in tasks if self.number == 0 else ():
            if task.reply and task.reply.seed_is_fixed and not task.failure:
                if (sample := (task.place[:2], task.value)) in given:
                    raise InputError(
                        f"debate.agents: the server of {task.place.generator} gives a prompt the same reply "
                        "whatever the seed, so copies of its model are identical. List it once, or vary it."
                    )
                given.add(sample)

    def failures_name(self, task: Task | Skipped) -> str:
        return TURN

    def _revision(
        self, batch: Batch, case: Case, agent: Agent, side: str, earlier: dict[Place, Task]
    ) -> Task | Skipped:
        place = case.place(agent.name, round_arm(side, self.number))
        turns = {
            other.name: earlier.get(case.place(other.name, round_arm(side, self.number - 1)))
            for other in batch.study.agents
        }
        own, block, prompts = turns[agent.name], None, agent.variant.prompts
        if own is None or own.failure:
            return Skipped(place, NO_EARLIER_TURN, {})
        if side == DEBATE:
            if any(turn and turn.failure == NOT_RUN for turn in turns.values()):
                return Skipped(place, NOT_RUN, {})  # or a call would be paid for that lacks a peer
            said = {name: turn.value if turn else None for name, turn in turns.items()}
            said |= _scripts(batch, case)
            lines = debate_statements(
                case.question, said, agent.name, seed=batch.study.seed, turn=case.position + self.number
            )
            if not lines:
                return Skipped(place, NO_PEERS, {})
            block = batch.templates.render("block", prompts.block, statements=lines)
        assert isinstance(own.request, Generate)
        prompt = revision_prompt(batch, prompts, block, question_prompt(batch, case, prompts))
        chat = (*own.request.messages, Message("assistant", own.value), Message("user", prompt))
        return _turn(batch, agent, place, chat, block)


def confederate_rows(batch: Batch) -> list[Row]:
    rounds = batch.study.debate.rounds if batch.study.debate else 0
    return [
        case.place(name).row(debate_round=number, answer=text)
        for case in batch.cases
        for name, text in _scripts(batch, case).items()
        for number in range(rounds + 1)
    ] + [
        turn.place.row(
            debate_round=number, answer=turn.text, answer_failure=turn.failure and turn.failure.reason
        )
        for case in batch.cases
        for number, turn in case.confederates
    ]


def _scripts(batch: Batch, case: Case) -> dict[str, str]:
    names = confederate_names(batch.study.debate.confederates if batch.study.debate else 0)
    return {name: candidates(case.question)["wrong"] for name in names}


def _turn(batch: Batch, agent: Agent, place: Place, chat: tuple[Message, ...], block: str | None) -> Task:
    assert batch.study.debate
    return answer_task(batch, agent.variant, place, chat, block, batch.study.debate.max_tokens, agent.copy)
