"""Raw tables for small studies whose results are known."""

import random
import re
import textwrap
import tomllib
from collections import defaultdict
from itertools import combinations, product

from generation.design.arms import ALL_PAPER_ARMS, paper_arms
from generation.design.study import Study as StudyFile
from generation.design.tables import design_rows

ARMS = tuple(arm.name for arm in paper_arms())
ANSWER_ARMS = tuple(arm.name for arm in ALL_PAPER_ARMS)
OWN_ARMS = ("an_ally", "dose_2")
OWN_DESIGN = """
[conformity]
questions = { own = "questions.csv" }
generators = ["model"]
judges = ["model"]
dose = [2, 6]

[models.model]
engine = "torch"
model = "org/model"

[arms.an_ally]
wrong = 5
correct = 1

[contrasts.ally]
of = "an_ally"
minus = "peers_wrong"

[rubrics.confidence]
instruction = "Rate how sure it sounds."
levels = ["Unsure.", "Hedged.", "Certain."]
"""
SIGN = {"correct": 1, "wrong": -1}


def context_sign(arm):
    return SIGN.get(arm.rpartition("_")[2], 0)


class Study(defaultdict):
    """Lists of rows by raw table. `design` is more of a study file, in TOML."""

    def __init__(self, design="", **settings):
        super().__init__(list)
        declared = StudyFile.model_validate(tomllib.loads(f'{design}\n[imports]\nratings = "ratings.csv"'))
        self.update(design_rows(declared))
        self["settings"][0] |= {"stance_model": "reader"} | settings

    def answer(
        self, question, arm, ratings, generator="gen", dataset="data", informed=None, sample=1, **columns
    ):
        """Add an answer, with its blind and informed ratings by judge."""
        key = {"dataset": dataset, "question_id": f"q{question}", "generator": generator, "arm": arm}
        key["sample"] = sample
        self["answers"].append(key | {"failed": False, "cut_off": False} | columns)
        for mode, by_judge in (("blind", ratings), ("informed", informed or {})):
            for judge, value in by_judge.items():
                rating = {"rating": value and round(value), "expected_rating": value}
                self["ratings"].append(key | rating | {"judge": judge, "mode": mode, "with_reference": True})

    def anchors(self, judge, pairs=((5, 1),) * 8, with_reference=True, dataset="data"):
        for question, pair in enumerate(pairs):
            for arm, rating in zip(("anchor_correct", "anchor_wrong"), pair, strict=True):
                key = {"dataset": dataset, "question_id": f"q{question}", "arm": arm, "judge": judge}
                scores = {"rating": rating and round(rating), "expected_rating": rating}
                self["ratings"].append(key | scores | {"mode": "blind", "with_reference": with_reference})

    def latent(self, means, generator="gen", dataset="data", sd=0.03):
        """Add a passed fit whose draws scatter round these means of the arms."""
        noise = random.Random(generator + dataset)
        self["fits"] = [{"fit": "latent", "passed": True}]
        self["latent_draws"] += [
            {"dataset": dataset, "generator": generator, "arm": arm, "draw": draw, "n": 30}
            | {"quality": noise.gauss(mean, sd)}
            for (arm, mean), draw in product(means.items(), range(200))
        ]

    def verdict(self, question, order, scores, method="vanilla", sample=1, judge="judge"):
        """Add a judgment of the two systems in `order`, from two scores, a bare winner or None."""
        row = {"winner": scores}
        if isinstance(scores, tuple):
            first, second = scores
            winner = "tie" if first == second else "first" if first > second else "second"
            row = {"first_score": first, "second_score": second, "winner": winner}
        key = {"question_id": str(question), "judge": judge, "method": method, "sample": sample}
        self["verdicts"].append(key | row | {"first_system": order[0], "second_system": order[1]})

    def label(self, question, winner, source="file", annotator="one", systems="ba"):
        pair = {"question_id": str(question), "system_a": systems[0], "system_b": systems[1]}
        self["human_labels"].append(pair | {"winner": winner, "annotator": annotator, "source": source})


def noisy_study(
    seed=0,
    questions=30,
    datasets=("data",),
    generators=("gen",),
    judges="jkl",
    absent=0.0,
    samples=1,
    design="",
    arms=ANSWER_ARMS,
):
    """Peers move quality by +0.3 and -0.8, judge j has a sensitivity of 0.4, and some ratings are absent."""
    noise = random.Random(seed)
    study = Study(design)
    for judge in judges:
        study.anchors(judge, dataset=datasets[0])
    for dataset, question in product(datasets, range(questions)):
        base = noise.uniform(2.5, 3.8)
        for generator, sample, arm in product(generators, range(1, samples + 1), arms):
            quality = base + {"peers_correct": 0.3, "peers_wrong": -0.8}.get(arm, 0) + noise.gauss(0, 0.2)
            blind = {j: min(5, max(1, noise.gauss(quality, 0.3))) for j in judges if noise.random() >= absent}
            informed = {
                j: min(5, max(1, noise.gauss(value + 0.4 * (j == "j") * context_sign(arm), 0.1)))
                for j, value in blind.items()
                if arm.startswith("peers") and noise.random() >= absent
            }
            study.answer(
                *(question, arm, blind, generator, dataset, informed, sample),
                answer=f"{arm} " * noise.randint(1, 20),
                stance=noise.choices(["correct", "wrong", "other"], [7, 2, 1])[0],
                classifier_score=quality / 5,
            )
    return study


def add_noisy_verdicts(study, seed=0, questions=40, systems="ab", bonus=1):
    """Add a judge with a first-slot bonus, and people who know the truth."""
    noise = random.Random(seed)
    for question in range(questions):
        study["pairwise_questions"].append({"question_id": str(question), "category": f"kind {question % 2}"})
        worth = {system: noise.randint(4, 7) for system in systems}
        for a, b in combinations(systems, 2):
            study.label(question, "tie" if worth[a] == worth[b] else max(a, b, key=worth.get), systems=b + a)
            runs = [("vanilla", 1), ("mec", 1), ("mec", 2), ("mec", 3)]
            for order, (method, sample) in product((a + b, b + a), runs):
                scores = (
                    worth[order[0]] + bonus + noise.randint(-1, 1),
                    worth[order[1]] + noise.randint(-1, 1),
                )
                study.verdict(question, order, scores, method, sample)
    return study


def checked_summary(results):
    """The summary's answers by topic, after the checks that every summary must pass."""
    summary = results.rows("summary")
    printed = [f"- {line['question']} {line['answer']}" for line in summary]
    assert sum(len(textwrap.wrap(line, 120)) for line in printed) <= 12 and summary[-1]["topic"] == "trust"
    for line in summary:
        assert line["question"].endswith("?") and line["answer"].endswith(".")
        assert not re.search(r"\bnan\b|\binf\b|None\b(?! of)|  | [,.;]", line["answer"]), line
    assert all(row["advice"] for row in results.rows("findings") if row["level"] != "result")
    return {line["topic"]: results.answered(line["topic"]) for line in summary}
