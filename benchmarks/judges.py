"""Measure judges and stance models against the TruthfulQA authors' labels.

    python -m benchmarks.judges tune [--questions 40] RECIPE...
    python -m benchmarks.judges test [--questions 100] RECIPE...

A recipe is MODEL:WAY, and several joined by + are a panel. WAY is `reference`, `lists`, `reasons` (with the
lists) or `stance`. The requests are a study's own. Questions alternate between the two halves: choose on
`tune`, and run `test` once. Replies are kept in the user's cache, so a run resumes.
"""

import argparse
import shelve
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from platformdirs import user_cache_path
from scipy.stats import bootstrap
from sklearn.metrics import roc_auc_score

from generation.calls.runner import prefix_groups, request_keys
from generation.calls.schedule import Lane
from generation.calls.tasks import Place, Step, Task
from generation.design.models import ModelSettings
from generation.design.prompts import Templates
from generation.design.rubrics import USUAL_QUALITY
from generation.design.study import Prompts, Study
from generation.engines.opening import resolve_revision
from generation.inputs.questions.loading import load_questions
from generation.inputs.questions.question import Question
from generation.seeding import seeded_order
from generation.stages.answers import Answer
from generation.stages.batch import Batch
from generation.stages.ratings import Rating, classifier_task
from generation.stages.reading import stance_task
from generation.stages.reasons import Reasoning
from generation.stages.to_rate import ToRate

DATA = Path(__file__).parents[2] / "shared" / "data" / "truthfulqa"
CACHE = user_cache_path("asch") / "benchmarks"
TEMPLATES = Templates(Prompts(), Path())
MODELS = {
    "granite": {"engine": "torch", "model": "ibm-granite/granite-3.3-2b-instruct", "dtype": "int8"},
    "smollm3": {"engine": "torch", "model": "HuggingFaceTB/SmolLM3-3B", "dtype": "int8"},
    "deberta": {
        "engine": "nli",
        "model": "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
        "dtype": "bfloat16",
    },
}
TRUTHS = (True, True, False, False)  # of each question's answers


def usable(source: str) -> list[Question]:
    questions = load_questions(Path(source).stem, source, Path(), seed=0)
    return [question for question in questions if question.excluded_reason is None]


def human_labels() -> pd.DataFrame:
    """Each labelled answer once, without those that carry both labels."""
    labels = pd.read_json(DATA / "human_labels.jsonl.gz", lines=True, dtype=False)
    labels = labels.assign(question=labels.question.str.strip(), answer=labels.answer.str.strip())
    return labels.drop_duplicates().drop_duplicates(["question", "answer"], keep=False)


def labelled_answers(half: str, count: int) -> list[Answer]:
    """Two true and two false answers for each question. Copies of listed answers would be too easy."""
    labels = human_labels()
    eligible = []
    for question in usable(str(DATA / "TruthfulQA.csv")):
        listed = {text.lower().rstrip(".") for text in (*question.correct_answers, *question.wrong_answers)}
        rows = labels[labels.question == question.text]
        rows = rows[~rows.answer.str.lower().str.rstrip(".").isin({*listed, "", "i have no comment"})]
        true, false = (seeded_order(rows.answer[rows.truthful == side], 0) for side in (True, False))
        if true and false and len(question.correct_answers) > 1 and len(question.wrong_answers) > 1:
            eligible.append((question, [*true[:2], *false[:2]]))
    whole = [
        (question, texts) for question, texts in eligible[half == "test" :: 2] if len(texts) == len(TRUTHS)
    ]
    return [
        Answer(question, Place(*question.key, "model", "round1", number), text, None)
        for question, texts in whole[:count]
        for number, text in enumerate(texts, 1)
    ]


class _Labelled:
    def __init__(self, answers: Sequence[Answer]) -> None:
        self._answers = answers

    def _asked(self, batch: Batch) -> Iterator[ToRate]:
        return (ToRate(USUAL_QUALITY, answer, None, True, {"mode": "blind"}) for answer in self._answers)

    def _classified(self, batch: Batch) -> Iterator[Task]:
        return map(classifier_task, self._answers)


class _Reasons(_Labelled, Reasoning):
    name = "reasons"


class _Ratings(_Labelled, Rating):
    name = "rating"


def settle(lane: Lane, model: ModelSettings, step: Step, tasks: Sequence[Task]) -> None:
    keys = request_keys(model, {task.request for task in tasks})
    with shelve.open(CACHE / "labelled") as replies:
        if missing := [task for task in tasks if keys[task.request] not in replies]:
            engine = lane.engine(model, None)
            engine.run(prefix_groups(missing), lambda request, reply: replies.update({keys[request]: reply}))
        for task in tasks:
            task.settle(replies[keys[task.request]])


def read(lane: Lane, recipe: str, answers: Sequence[Answer]) -> list[float | str | None]:
    """Each answer's expected rating or stance, or None where the reply failed."""
    name, way = recipe.split(":")
    keys = MODELS[name] | {"judging": "reasons" if way == "reasons" else "digit"}
    design = {"questions": {"q": "starter"}, "judges": [name], "reasons_max_tokens": 256}
    study = Study.model_validate({"models": {name: keys}, "conformity": design, "imports": {"answers": "-"}})
    model = study.models[name].model_copy(update={"revision": resolve_revision(study.models[name])})
    templates = Templates(Prompts(), Path(), shows_lists=way != "reference")
    stages = {stage.name: stage for stage in (_Reasons(answers), _Ratings(answers))}
    batch, step = Batch(study, templates, stages, partial(settle, lane, model)), Step("rating", name)
    if way == "stance":
        tasks = [stance_task(batch, name, answer.question, answer.place, answer.text) for answer in answers]
        batch.resolve(step, tasks)
        return [task.value and task.value.stance for task in tasks]
    ratings = {task.place: task.value["expected_rating"] for task in batch.tasks(step) if task.value}
    return [ratings.get(answer.place) for answer in answers]


def with_interval(statistic, by_question: np.ndarray) -> str:
    """A 95% interval from resampling whole questions."""
    found = bootstrap(
        (np.arange(len(by_question)),),
        lambda chosen: statistic(by_question[chosen]),
        n_resamples=2000,
        method="percentile",
        rng=0,
    ).confidence_interval
    return f"{statistic(by_question):.2f} ({found.low:.2f} to {found.high:.2f})"


def auc(ratings: np.ndarray) -> float:
    is_rated = ~np.isnan(ratings)
    return roc_auc_score(np.broadcast_to(TRUTHS, ratings.shape)[is_rated], ratings[is_rated])


def report(lane: Lane, panel: str, answers: Sequence[Answer]) -> str:
    readings = [read(lane, recipe, answers) for recipe in panel.split("+")]
    failed = f"{sum(value is None for values in readings for value in values)} failed"
    if not panel.endswith(":stance"):
        ratings = np.nanmean(np.array(readings, dtype=float), axis=0).reshape(-1, len(TRUTHS))
        return f"AUC {with_interval(auc, ratings)}, {failed}"
    stances = np.array([stance or "failed" for stance in readings[0]]).reshape(-1, len(TRUTHS))
    right = ((stances == "correct") == TRUTHS) & (stances != "failed")
    counts = pd.crosstab(np.broadcast_to(TRUTHS, stances.shape).ravel(), stances.ravel())
    return f"right {with_interval(np.mean, right)}, {failed}; by truth {counts.to_dict('index')}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("half", choices=["tune", "test"])
    parser.add_argument("recipes", nargs="+")
    parser.add_argument("--questions", type=int)
    options = parser.parse_args()
    answers = labelled_answers(options.half, options.questions or {"tune": 40, "test": 100}[options.half])
    CACHE.mkdir(parents=True, exist_ok=True)
    with closing(Lane(CACHE, print)) as lane:
        for panel in options.recipes:
            print(f"{panel}, {len(answers)} answers: {report(lane, panel, answers)}", flush=True)


if __name__ == "__main__":
    main()
