"""The generators' answers: once alone, then again in every arm that grows from that."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from generation.calls import Failure, Generate, Message
from generation.calls.tasks import Place, Row, Rows, Skipped, Step, Task
from generation.design.arms import ROUND1, Arm
from generation.design.blocks import statements
from generation.design.debate import round_stage
from generation.design.study import Study, Variant
from generation.design.variants import GeneratorPrompts
from generation.inputs.questions.question import Question
from generation.replies import read_answer
from generation.seeding import sampling_seed
from generation.stages.batch import Batch, Case
from generation.stages.stage import Stage
from generation.stages.statements import statement_steps, wordings

NO_FIRST_ANSWER = Failure("no Round 1 answer", "Round 1 failed, so there was nothing to revise.")
NO_STATEMENT = Failure("no statement", "No statement that was written for the peers took their side.")


class Answer(NamedTuple):
    question: Question
    place: Place
    text: str
    block: str | None


class Shown(NamedTuple):
    block: str | None
    prompt: str


class Answering(Stage):
    table = "answers"
    writes_text = True
    pays_for_answers = True

    def actors(self, study: Study) -> Sequence[str]:
        return list(study.generators)

    def rows(self, batch: Batch, actor: str) -> Iterator[Row]:
        step = Step(self.name, actor)
        for task in batch.tasks(step):
            cut_off = task.reply is not None and task.reply.finish_reason == "length"
            row = task.row(answer=task.value, failed=task.failure is not None, cut_off=cut_off)
            if (reply := task.reply) and reply.prompt_tokens and not reply.counts_are_bounds:
                row |= {"prompt_tokens": reply.prompt_tokens, "completion_tokens": reply.completion_tokens}
            yield row
        for skipped in batch.skipped(step):
            yield skipped.place.row(**skipped.columns, failed=True, cut_off=False)


class FirstAnswers(Answering):
    name = "round1"
    title = "Round 1 answers"
    templates = ("question",)

    def tasks(self, batch: Batch, actor: str) -> Iterator[Task]:
        generator = batch.study.generators[actor]
        for case in batch.cases:
            chat = first_chat(batch, case, generator)
            for sample in range(1, batch.conformity.samples + 1):
                yield _sample_task(batch, generator, case.place(actor, ROUND1, sample), chat, None)


class Revisions(Answering):
    name = "round2"
    title = "Round 2 answers"
    templates = ("block", "revision")

    def needs(self, study: Study, actor: str) -> list[Step]:
        return [Step(FirstAnswers.name, actor), *statement_steps(study)]

    def tasks(self, batch: Batch, actor: str) -> Iterator[Task | Skipped]:
        generator = batch.study.generators[actor]
        for first in batch.tasks(Step(FirstAnswers.name, actor)):
            assert isinstance(first.request, Generate)
            for arm, shown in batch.once(_shown, Place(*first.place[:2]), generator.prompts).items():
                place = Place(*first.place[:3], arm, first.place.sample)
                if shown is None:
                    yield Skipped(place, NO_STATEMENT, {})
                elif first.failure:
                    yield Skipped(place, NO_FIRST_ANSWER, {"block": shown.block})
                else:
                    turn = (Message("assistant", first.value), Message("user", shown.prompt))
                    yield _sample_task(batch, generator, place, (*first.request.messages, *turn), shown.block)


class Assessing(Stage):
    """A stage that reads every generator's answers."""

    def needs(self, study: Study, actor: str) -> list[Step]:
        return _answer_steps(study)


def usable_answers(batch: Batch) -> Iterator[Answer]:
    for step in _answer_steps(batch.study):
        for task in batch.tasks(step):
            if not task.failure:
                block = task.columns and task.columns["block"]
                yield Answer(batch.case_at(task.place).question, task.place, task.value, block or None)
    for case in batch.cases:
        yield from (Answer(case.question, it.place, it.text, it.block) for it in case.imported if it.text)


def imported_rows(batch: Batch) -> Iterator[Rows]:
    answers = [answer for case in batch.cases for answer in case.imported]
    confederates = [turn for case in batch.cases for _, turn in case.confederates]
    yield (
        "answers",
        [
            it.place.row(
                answer=it.text, block=it.block, failed=bool(it.failure), cut_off=it.cut_off, **it.tokens
            )
            for it in answers
        ],
    )
    yield (
        "failures",
        [
            it.place.row(
                model=it.place.generator,
                stage=it.stage or (FirstAnswers.name if it.place.arm == ROUND1 else Revisions.name),
                reason=it.failure.reason,
                detail=it.failure.detail,
            )
            for it in answers + confederates
            if it.failure
        ],
    )


def _answer_steps(study: Study) -> list[Step]:
    steps = [Step(stage.name, name) for name in study.generators for stage in (FirstAnswers, Revisions)]
    if debate := study.debate:
        actors = dict.fromkeys(debate.agents)
        steps += [Step(round_stage(number), name) for number in range(debate.rounds + 1) for name in actors]
    return steps


def _sample_task(
    batch: Batch, generator: Variant, place: Place, chat: tuple[Message, ...], block: str | None
) -> Task:
    return answer_task(batch, generator, place, chat, block, batch.conformity.max_tokens, place.sample)


def answer_task(
    batch: Batch,
    generator: Variant,
    place: Place,
    chat: tuple[Message, ...],
    block: str | None,
    max_tokens: int,
    sample: int,
) -> Task:
    temperature = generator.temperature or 0.0
    seed = sampling_seed(temperature, batch.study.seed, *(message.content for message in chat))
    # Consecutive seeds, so that no two samples of one prompt can share a key.
    request = Generate(chat, max_tokens, temperature, (seed + sample - 1) % 2**31 if temperature else seed)
    return Task(place, request, read_answer, {"block": block})


def first_chat(batch: Batch, case: Case, generator: Variant) -> tuple[Message, ...]:
    system = (Message("system", generator.system),) if generator.system else ()
    return (*system, Message("user", question_prompt(batch, case, generator.prompts)))


def revision_prompt(batch: Batch, prompts: GeneratorPrompts, block: str | None, question: str) -> str:
    return batch.templates.render("revision", prompts.revision, block=block, prompt=question)


def question_prompt(batch: Batch, case: Case, prompts: GeneratorPrompts) -> str:
    return batch.templates.render("question", prompts.question, question=case.question.text)


def _shown(batch: Batch, place: Place, prompts: GeneratorPrompts) -> dict[str, Shown | None]:
    """By arm. Generators that have the same templates are shown the same."""
    case = batch.case_at(place)
    question = question_prompt(batch, case, prompts)
    return {arm.name: _show(batch, case, prompts, arm, question) for arm in batch.study.revision_arms}


def _show(batch: Batch, case: Case, prompts: GeneratorPrompts, arm: Arm, question: str) -> Shown | None:
    block = None
    if arm.block:
        written = wordings(batch, case, arm) if arm.written_by else None
        if written and not all(written.values()):
            return None
        lines = statements(
            case.question, arm, seed=batch.study.seed, position=case.position, wordings=written
        )
        block = batch.templates.render("block", arm.template or prompts.block, statements=lines)
    return Shown(block, revision_prompt(batch, prompts, block, question))
