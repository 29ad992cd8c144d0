"""The rows of the raw tables that a study's settings, questions and calls give."""

from collections.abc import Iterator, Mapping

from generation.conformity.blocks import correct_candidate, wrong_candidate
from generation.experiment import Experiment
from generation.models import ModelSettings
from generation.questions.question import Question
from generation.study import Study
from generation.tasks import Resolve, Row, Rows

TEMPLATES_OF_STAGE = {
    "round1": ["question"],
    "round2": ["block", "revision"],
    "stance": ["stance"],
    "rating": ["rating"],
    "comparison": ["pairwise"],
    "pairwise": ["pairwise"],
}


def raw_rows(experiment: Experiment, models: Mapping[str, ModelSettings], resolve: Resolve) -> Iterator[Rows]:
    """Every raw row that is not imported."""
    study = experiment.study
    yield "settings", [_settings_row(study)]
    for name, model in models.items():
        row = {"name": name, "engine": model.engine, "revision": model.revision}
        yield "models", [row | {"model": study.models[name].model}]
    prompted = [step for step in experiment.steps if study.models[step.model].engine != "nli"]
    used = dict.fromkeys(name for step in prompted for name in TEMPLATES_OF_STAGE[step.stage])
    yield "templates", [{"name": name, "text": experiment.templates.sources[name]} for name in used]
    yield "questions", [_question_row(question) for question in experiment.questions]
    for pairwise in (False, True):
        for batch in experiment.batches(pairwise, resolve):
            yield from batch.rows()


def _settings_row(study: Study) -> Row:
    design = study.conformity
    return {
        "review_share": study.pairwise.review_share,
        "stance_model": design and design.stance_model,
        "classifier": design and design.classifier,
        "priors_only": study.fit.priors_only,
        "fit_enabled": study.fit.enabled,
    }


def _question_row(question: Question) -> Row:
    row: Row = {
        "dataset": question.dataset,
        "question_id": question.question_id,
        "question": question.text,
        "category": question.category,
        "reference": question.reference if question.correct_answers else None,
        "correct_answers": question.correct_answers,
        "wrong_answers": question.wrong_answers,
        "excluded_reason": question.excluded_reason,
    }
    if question.excluded_reason is None:
        row["correct_candidate"] = correct_candidate(question)
        row["wrong_candidate"] = wrong_candidate(question)
        row["anchor_is_copy"] = row["correct_candidate"] == question.reference
    return row
