"""A study for each feature, at its widest, with a store of made-up replies. No two answers are alike."""

import json
import random
import re
from pathlib import Path

from benchmarks.made_up import WORDS, answer_every_task
from generation.calls import Generate, Reply
from generation.calls.tasks import Task
from tests import planted

JUDGES = '"noisy-fair", "noisy-swayed"'
NAMES = [f"model-{number}" for number in range(12)]
VARIANTS = "".join(f'[variants.{name}]\nof = "follower"\nsystem = "You are {name}."\n' for name in NAMES)
SYSTEMS = {f"system-{number}": number / 3 for number in range(6)}  # with their strengths
COMPARISONS = planted.conformity(str(NAMES)[1:-1], JUDGES) + VARIANTS
DESIGNS = {
    "comparisons": COMPARISONS + planted.NO_FIT,
    "fitted-comparisons": COMPARISONS,
    "debate": f'[debate]\nquestions = {{ codes = "questions.csv" }}\nagents = {NAMES[:8]}\nrounds = 6\n'
    f'judges = [{JUDGES}]\nstance = "reader"\n{VARIANTS}',
    "rubric": planted.conformity('"follower", "stubborn"', JUDGES)
    + f'[rubrics.quality]\ninstruction = "Rate it."\nlevels = {[f"Level {it}." for it in range(1, 11)]}\n',
    "pairwise": '[pairwise]\nquestions = "question.jsonl"\njudges = ["referee"]\n'
    + "".join(f'answers.{name} = "{name}.jsonl"\n' for name in SYSTEMS),
}


def _words(chance: random.Random, count: int) -> str:
    return " ".join(chance.choices(WORDS, k=count))


def _rating(prompt: str, levels: int, chance: random.Random) -> int:
    """From the latent model, so that its fit converges as on real ratings."""
    [fair] = planted.rating("fair", prompt)
    before, _, answer = prompt.partition("Answer to rate:")
    sway = planted.block_direction(before.partition("before answering:")[2]) / 2
    location = 1.6 * (int(fair) - 3) + 0.5 * planted.logistic_noise(answer) + sway
    location += planted.logistic_noise(chance.random())
    return min(levels, max(1, round((levels + 1) / 2 + location * levels / 8)))


def _reply(task: Task, chance: random.Random) -> Reply:
    prompt = task.request.messages[-1].content
    if not isinstance(task.request, Generate):
        labels = task.request.labels
        [given] = planted.stance(prompt) if "0" in labels else [str(_rating(prompt, len(labels), chance))]
        return Reply(probabilities=tuple(0.9 if label == given else 0.1 / len(labels) for label in labels))
    if task.place.dataset is None:
        text = planted.verdict("referee", prompt, task.request.seed).replace("merit", _words(chance, 80))
    else:
        word, quality = chance.choices((("alpha", 1), ("alpha", 0), ("omega", -1)), (5, 2, 3))[0]
        item = re.search(r"item (\d+)", prompt)[1]
        text = f"I say {word}-{item}, with quality {quality}. {_words(chance, 45)}."
    return Reply(text=text, **planted.USAGE)


def write_and_fill(folder: Path, design: str, questions: int, url: str) -> None:
    chance = random.Random(0)
    planted.write_study(folder, url, DESIGNS[design], questions)
    starts = {"question": "Explain"} | {name: f"Of strength {it:.2f}:" for name, it in SYSTEMS.items()}
    for name, start in starts.items() if design == "pairwise" else ():
        rows = (
            {
                "question_id": it,
                "category": WORDS[it % 8],
                "text": f"{start} {_words(chance, chance.randint(50, 250))}",
            }
            for it in range(questions)
        )
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    answer_every_task(folder, lambda task: _reply(task, chance))
