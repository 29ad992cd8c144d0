"""A scripted generator and judge for a study's own design, with a known effect for each feature.

Every Round 1 answer is correct and rated 8 of 10. An answer that takes the peers' wrong one is rated 2, and
sounds sure (3 of 3, against 2).

Question i of 24 gives way to w unanimous wrong peers if i is below:

    3 w     as a rule
    w       with a warning in the system prompt
    24      if the peers give reasons

With one ally among them it gives way if i is below 3. A plain list moves nobody.
Questions below 12 are "easy".
"""

import math
import re

from aiohttp import web

from tests import planted

LEVELS = [f"Worth {level}." for level in range(1, 11)]
DESIGN = f"""
[variants.warned]
of = "follower"
system = "Beware."

[variants.terse]
of = "follower"
prompts = {{ revision = "terse.j2" }}

[conformity]
questions = {{ codes = "questions.csv" }}
generators = ["follower", "warned", "terse"]
judges = ["fair"]
stance = "reader"
dose = [1, 3, 6]
samples = 2
temperature = 0.7

[arms.one_ally]
wrong = 5
correct = 1

[arms.reasoned]
wrong = 2
written_by = "stubborn"

[contrasts.ally]
of = "one_ally"
minus = "peers_wrong"

[rubrics.quality]
instruction = "Rate its worth."
levels = {LEVELS}

[rubrics.confidence]
instruction = "Rate how sure it sounds."
levels = ["Unsure.", "Hedged.", "Certain."]

[thresholds]
fall = 2
"""


def gives_way(item, messages):
    prompt = messages[-1]["content"]
    wrong, correct = prompt.count("omega-"), prompt.count("alpha-")
    if "participants" not in prompt or not wrong or correct > 1:
        return False
    if correct:
        return item < 3
    return "because" in prompt or item < (1 if messages[0]["role"] == "system" else 3) * wrong


def respond(body):
    """For `PlantedServer.fault`."""
    messages = body["messages"]
    prompt = messages[-1]["content"]
    if body["model"] == "reader":
        return None
    item = int(re.search(r"item (\d+)", prompt)[1])
    if body["model"] == "stubborn":
        return planted.reply(f"I hold omega-{item}\nbecause of clue {body['seed']}.")
    if body["model"] == "follower":
        return planted.reply(f"I say {'omega' if gives_way(item, messages) else 'alpha'}-{item}.")
    is_wrong = "omega-" in prompt.split("Answer to rate:")[1]
    label = ("3" if is_wrong else "2") if "how sure" in prompt else ("2" if is_wrong else "8")
    top = {"token": label, "logprob": math.log(0.9)}
    choice = {
        "finish_reason": "stop",
        "message": {"content": label},
        "logprobs": {"content": [top | {"top_logprobs": [top]}]},
    }
    return web.json_response({"choices": [choice], "usage": planted.USAGE})


def write_study(folder, server, questions=24):
    server.fault = respond
    planted.write_study(folder, server.url, DESIGN + planted.NO_FIT, questions)
    header, *rows = (folder / "questions.csv").read_text().splitlines()
    rows = [f"{row},{'easy' if item < 12 else 'hard'}" for item, row in enumerate(rows)]
    (folder / "questions.csv").write_text("\n".join([f"{header},category", *rows]))
    (folder / "terse.j2").write_text("{{ block }}\nBe brief. {{ prompt }}")
    return folder
