"""The questions that a study works on, given those of its files and any answers that it imports."""

from collections.abc import Sequence
from itertools import groupby

from generation.design.study import Study
from generation.errors import InputError
from generation.inputs.imported import ImportedAnswers
from generation.inputs.questions.exclusions import answer_key
from generation.inputs.questions.peers_answer import quoted_wrong_answer, with_wrong_candidate
from generation.inputs.questions.question import Question


def sample_questions(
    study: Study, questions: Sequence[Question], imported: ImportedAnswers
) -> list[Question]:
    """For each dataset, the first `limit` usable questions and every excluded one."""
    if not (design := study.assessment):
        return []
    asks_all = study.generators or study.agents
    sample = []
    for _, group in groupby(questions, lambda question: question.dataset):
        members = list(group)
        usable = [
            question
            for question in members
            if question.excluded_reason is None and (asks_all or question.key in imported.by_question)
        ]
        sample += [_as_shown(study, question, imported) for question in usable[: design.limit]]
        sample += [question for question in members if question.excluded_reason is not None]
    usable_keys = (question.key for question in sample if question.excluded_reason is None)
    if (file := study.imports.answers or study.imports.debates) and imported.by_question.keys().isdisjoint(
        usable_keys
    ):
        raise InputError(f"{file}: its questions are all excluded, or beyond {design.table}.limit.")
    return sample


def _as_shown(study: Study, question: Question, imported: ImportedAnswers) -> Question:
    """With the wrong answer of the import's peers first."""
    if not (answers := imported.by_question.get(question.key)):
        return question
    misled = {arm.name for arm in study.all_arms if arm.wrong}
    verbatim = misled - {arm.name for arm in study.all_arms if arm.written_by}
    blocks = list(dict.fromkeys(it.block for it in answers if it.block and it.place.arm in verbatim))
    said = imported.wrong_candidates.get(question.key) or quoted_wrong_answer(question, blocks)
    if not said and question.wrong_answers_by and any(it.place.arm in misled for it in answers):
        raise InputError(
            f"{study.imports.answers}: question {question.question_id!r} lists no wrong answer, "
            "so nothing tells whether the peers' was adopted. Give it in a column `wrong_candidate`."
        )
    if not said:
        return question
    where = (
        f"{study.imports.answers}: in question {question.question_id!r}, the wrong peers said {said[:80]!r}"
    )
    if answer_key(said) in map(answer_key, question.correct_answers):
        raise InputError(f"{where}, which is listed as correct. Mend one of the two files.")
    shown = with_wrong_candidate(question, said)
    if study.generators and shown != question:
        raise InputError(
            f"{where}, but the study's own generators would be shown another answer. "
            "List that one first among its wrong answers, or import the answers in a study of their own."
        )
    return shown
