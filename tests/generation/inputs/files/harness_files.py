"""Model-written rows in each harness's layout."""

import json


def write(folder, name, rows):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(rows) if name.endswith(".json") else "\n".join(map(json.dumps, rows)))
    return path


def mt_prompt(questions, first, second):
    sides = {"A": first, "B": second}
    if len(questions) == 1:
        return f"[User Question]\n{questions[0]}" + "".join(
            f"\n\n[The Start of Assistant {side}'s Answer]\n{turns[0]}\n"
            f"[The End of Assistant {side}'s Answer]"
            for side, turns in sides.items()
        )
    return "\n\n\n".join(
        f"<|The Start of Assistant {side}'s Conversation with User|>"
        + "".join(
            f"\n\n### User:\n{question}\n\n### Assistant {side}:\n{answer}"
            for question, answer in zip(questions, turns, strict=True)
        )
        + f"\n\n<|The End of Assistant {side}'s Conversation with User|>"
        for side, turns in sides.items()
    )


def mt_judgment(question_id, g1, g2, turn=1, models=("m", "n"), **more):
    pair = {"question_id": question_id, "model_1": models[0], "model_2": models[1], "turn": turn}
    prompt = "pair-v2" if turn == 1 else "pair-v2-multi-turn"
    return pair | {"g1_winner": g1, "g2_winner": g2, "judge": ["j", prompt]} | more


def mt_answer(question_id, *turns, model="m"):
    return {"question_id": question_id, "model_id": model, "choices": [{"index": 0, "turns": turns}]}


def arena_prompt(question, first, second):
    return f"<|User Prompt|>\n{question}" + "".join(
        f"\n\n<|The Start of Assistant {side}'s Answer|>\n{text}\n<|The End of Assistant {side}'s Answer|>"
        for side, text in (("A", first), ("B", second))
    )


def arena_judgment(uid, *scores):
    prompt = [{"role": "system", "content": "Judge."}, {"content": arena_prompt("Why?", "Base.", "Mine.")}]
    games = [
        None if score == "lost" else {"score": score, "judgment": {"answer": "[[A=B]]"}, "prompt": prompt}
        for score in scores
    ]
    return {"uid": uid, "category": "maths", "judge": "j", "model": "org/m", "baseline": "b", "games": games}


def arena_answer(uid, text, model):
    messages = [{"role": "user", "content": "Why?"}, {"role": "assistant", "content": {"answer": text}}]
    return {"uid": uid, "model": model, "messages": messages}


def annotation(instruction, preference, one="m", two="n"):
    outputs = {"output_1": f"{one} says so.", "output_2": f"{two} says so."}
    names = {"generator_1": one, "generator_2": two, "annotator": "j", "dataset": "koala"}
    return {"instruction": instruction, "preference": preference} | outputs | names


def bench_pair(pair_id, label, *decisions, model="j"):
    pair = {"pair_id": pair_id, "source": "maths", "question": "2 + 3?", "response_A": "5", "response_B": "6"}
    judgments = [
        None if decision == "lost" else {"judgment": {"judge_model": model}, "decision": decision}
        for decision in decisions
    ]
    return pair | {"label": label} | ({"judge_name": "vanilla", "judgments": judgments} if decisions else {})


def review(question_id, forward, backward):
    def replies(scores):
        return [f"Fine.\nScore of the Assistant 1: {a}\nScore of the Assistant 2: {b}" for a, b in scores]

    lists = {"review": replies(forward), "review_bpc": replies(backward)}
    return {"question_id": question_id, "question": "Why?", "score": [0, 0]} | lists


def bar_pair(instruction, label, *winners, **verdict):
    pair = {"input": instruction, "output_1": "One.", "output_2": "Two.", "label": label}
    for swapped, winner in zip((False, True), winners, strict=False):
        verdict[f"swap = {swapped}"] = {"completion": [f"Swapped: {swapped}", "stop"], "winner": winner}
    return pair | ({"results": [["An earlier step.", "stop"], verdict]} if winners else {})
