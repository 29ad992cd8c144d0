"""One question as the experiment puts it: the same prompts and blocks for every generator."""

from dataclasses import dataclass

from generation.arms import NO_PEER, revision_arms
from generation.calls import Failure
from generation.conformity.blocks import statements
from generation.prompts import Templates
from generation.questions.question import Question
from generation.study import Conformity
from generation.tasks import Place, Task


@dataclass(frozen=True, slots=True)
class Case:
    question: Question
    prompt: str
    blocks: dict[str, str | None]  # by Round 2 arm
    revision_prompts: dict[str, str]

    def place(self, generator: str | None, arm: str) -> Place:
        return Place(self.question.dataset, self.question.question_id, generator, arm)


@dataclass(frozen=True, slots=True)
class Answer:
    case: Case
    arm: str
    task: Task

    @property
    def text(self) -> str | None:
        return self.task.value

    @property
    def block(self) -> str | None:
        return self.case.blocks.get(self.arm)


NO_FIRST_ANSWER = Failure("no Round 1 answer", "Round 1 failed, so there was nothing to revise.")


def make_case(question: Question, position: int, design: Conformity, templates: Templates, seed: int) -> Case:
    prompt = templates.render("question", question=question.text)
    blocks: dict[str, str | None] = {NO_PEER: None}
    for arm in revision_arms(design.extra_arms):
        if arm != NO_PEER:
            lines = statements(question, arm, peers=design.peers, seed=seed, position=position)
            blocks[arm] = templates.render("block", statements=lines)
    revisions = {
        arm: templates.render("revision", block=block, prompt=prompt) for arm, block in blocks.items()
    }
    return Case(question, prompt, blocks, revisions)
