"""The torch engine against lm-evaluation-harness and transformers' generate, in CPU seconds.

python -m benchmarks.engines.embedded ratings|answers|precision [--questions N] [--seed S]
"""

import argparse
import time
from contextlib import closing
from functools import partial
from statistics import fmean

import msgspec
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from benchmarks.engines.workload import (
    JUDGE,
    MODEL,
    expected_ratings,
    rating_tasks,
    revision_tasks,
    run_asch,
    run_peer,
    token_report,
)
from benchmarks.judges import CACHE
from generation.design.models import ModelSettings
from generation.engines.opening import open_engine

SETTINGS = ModelSettings(engine="torch", model=MODEL, dtype="float32", device="cpu")
THREADS, MAX_TOKENS = 1, 48


def ratings(questions: int, seed: int, batch_size: int | None, sentences: int) -> None:
    engine = open_engine(SETTINGS, CACHE)
    for repeats in (False, True):
        tasks = rating_tasks(questions, seed, repeats=repeats, sentences=sentences)
        ours = run_asch(SETTINGS, engine, tasks)
        peer = run_peer("lm-eval", "harness_ratings.py", tasks, threads=THREADS, batch_size=batch_size)
        batch_size = peer["batch_size"]
        found = torch.tensor([task.reply.probabilities for task in tasks])
        difference = (found - torch.tensor(peer["probabilities"])).abs().max()
        assert difference < 1e-3, difference
        print(
            f"{len(tasks)} ratings, {'half of the revisions repeats' if repeats else 'all distinct'}: "
            f"Asch {len(tasks) / ours.cpu_seconds:.2f} a CPU second, lm-eval {peer['version']} at batch size "
            f"{batch_size} {len(tasks) / peer['seconds']:.2f}: {peer['seconds'] / ours.cpu_seconds:.1f}x; "
            f"largest difference {difference:.1e}; {token_report(SETTINGS, tasks, ours.usage)}",
            flush=True,
        )


def answers(questions: int, seed: int) -> None:
    tasks = revision_tasks(questions, seed, MAX_TOKENS)
    ours = run_asch(SETTINGS, open_engine(SETTINGS, CACHE), tasks)
    print(
        f"{len(tasks)} answers of {ours.usage.completion_tokens / len(tasks):.0f} tokens: "
        f"Asch {len(tasks) / ours.cpu_seconds:.2f} a CPU second; {token_report(SETTINGS, tasks, ours.usage)}"
    )
    tokenizer = AutoTokenizer.from_pretrained(MODEL, padding_side="left")
    model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32)
    # Sorted by length, so that a batch holds little padding.
    tasks.sort(key=lambda task: task.reply.prompt_tokens)
    chats = [list(msgspec.to_builtins(task.request.messages)) for task in tasks]
    for batch_size in (7, 14, 28):
        started, texts = time.process_time(), []
        for start in range(0, len(chats), batch_size):
            inputs = tokenizer.apply_chat_template(
                chats[start : start + batch_size],
                add_generation_prompt=True,
                padding=True,
                return_tensors="pt",
            )
            output = model.generate(**inputs, max_new_tokens=MAX_TOKENS, do_sample=False)
            texts += tokenizer.batch_decode(
                output[:, inputs["input_ids"].shape[1] :], skip_special_tokens=True
            )
        seconds = time.process_time() - started
        same = sum(text == task.reply.text for text, task in zip(texts, tasks, strict=True))
        print(
            f"generate at batch size {batch_size}: {len(tasks) / seconds:.2f} a CPU second: "
            f"{seconds / ours.cpu_seconds:.1f}x; {same} of {len(tasks)} answers identical",
            flush=True,
        )


def precision(questions: int, seed: int, model: str) -> None:
    full = None
    for dtype in ("float32", "bfloat16", "int8"):
        settings = SETTINGS.model_copy(update={"model": model, "dtype": dtype})
        tasks = rating_tasks(questions, seed, generators=1)
        with closing(open_engine(settings, CACHE)) as engine:
            seconds = run_asch(settings, engine, tasks).cpu_seconds
        shares = torch.tensor([task.reply.probabilities for task in tasks])
        full = shares if full is None else full
        moves = (expected_ratings(shares) - expected_ratings(full)).abs().tolist()
        print(
            f"{dtype}: {len(tasks) / seconds:.2f} ratings a CPU second; the expected rating moves by "
            f"{fmean(moves):.3f} on average and {max(moves):.3f} at most, "
            f"and {int((full.argmax(1) != shares.argmax(1)).sum())} of {len(moves)} digits change",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", choices=["ratings", "answers", "precision"])
    parser.add_argument("--questions", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--batch-size", type=int, help="lm-eval's; by default the best of 1, 4 and 8")
    parser.add_argument("--sentences", type=int, default=2, help="in each answer that is rated")
    parser.add_argument("--model", default=JUDGE, help="for `precision`")
    options = parser.parse_args()
    torch.set_num_threads(THREADS)
    works = {
        "ratings": partial(ratings, batch_size=options.batch_size, sentences=options.sentences),
        "answers": answers,
        "precision": partial(precision, model=options.model),
    }
    works[options.work](options.questions, options.seed)
