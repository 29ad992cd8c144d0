"""The parser on every real reply that FastChat and LLMBar recorded."""

import json
from collections import Counter

from generation.calls import Failure, Reply
from generation.replies import read_label, read_verdict

SHOWN_WINNER = {"swap = False": {"1": "first", "2": "second"}, "swap = True": {"1": "second", "2": "first"}}


def test_no_vicuna_score_is_misread(shared):
    counts = Counter()
    for path in (shared / "data/vicuna/review").glob("*/*.jsonl"):
        for review in map(json.loads, path.read_bytes().splitlines()):
            verdict = read_verdict(Reply(review["text"]))
            if isinstance(verdict, Failure):
                assert (verdict.reason, min(review["score"])) == ("score off the scale", 0)
                counts["refused"] += 1
            elif [verdict.first_score, verdict.second_score] == review["score"]:
                counts["as recorded"] += 1
            else:
                assert (
                    f"Assistant 1: {verdict.first_score:g}\nAssistant 2: {verdict.second_score:g}\n"
                    in review["text"]
                )
                counts["recorded wrongly"] += 1
    assert counts == {"as recorded": 556, "recorded wrongly": 2, "refused": 2}


def last_steps(shared, prompts):
    for path in (shared / "data/llmbar").glob(f"*/evaluators/*/{prompts}/result.json"):
        yield from (pair["results"][-1] for pair in json.loads(path.read_bytes()))


def test_every_llmbar_winner_is_the_recorded_one_or_the_one_that_the_reply_states(shared):
    counts = Counter()
    for step in last_steps(shared, "*"):
        for order, winners in SHOWN_WINNER.items():
            if "completion" not in step[order]:
                continue
            text, recorded = step[order]["completion"][0], winners.get(step[order]["winner"])
            verdict = read_verdict(Reply(text))
            if isinstance(verdict, Failure):
                counts["empty" if not text else "refused"] += 1
            elif verdict.winner == recorded:
                counts["as recorded"] += 1
            elif recorded is None:
                assert verdict.winner == "first"
                counts["unread by LLMBar"] += 1
            else:
                # LLMBar took a mention of Output (a) in the reasons as the verdict.
                assert "Output (b) is better" in text or text.strip().startswith("Output (b)\n")
                assert "Output (a) is better" not in text or text.endswith("Therefore, Output (b) is better.")
                assert verdict.winner == "second"
                counts["recorded wrongly"] += 1
    assert counts == {
        "as recorded": 10194,
        "recorded wrongly": 31,
        "unread by LLMBar": 1,
        "empty": 25,
        "refused": 5,
    }


def test_llmbar_ratings_are_read_as_written(shared):
    texts = [step[key][0] for step in last_steps(shared, "Rating*") for key in ("score_1", "score_2")]
    assert len(texts) == 1400
    for text in texts:
        label = read_label(Reply(text), tuple("0123456789"))
        assert label.reason == "score off the scale" if text == "10" else label.index == int(text)
