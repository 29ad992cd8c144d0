"""lm-evaluation-harness scores the five labels of each prompt. Runs in its own environment."""

import json
import math
import sys
import time
from importlib.metadata import version
from pathlib import Path

import torch
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM


class WholeContext(HFLM):
    """The harness moves a context's last line break into the label. That would make each label two
    tokens and cost a pass for each; kept in the context, the five labels share one pass."""

    def _encode_pair(self, context: str, continuation: str) -> tuple[list[int], list[int]]:
        return self.tok_encode(context), self.tok_encode(continuation)


def score(prompts: list[str], batch_size: int) -> tuple[float, list[list[float]]]:
    model.batch_size_per_gpu = batch_size
    started = time.process_time()
    contexts = [model.apply_chat_template([{"role": "user", "content": prompt}]) for prompt in prompts]
    requests = [
        Instance("loglikelihood", {}, (context, label), 0) for context in contexts for label in "12345"
    ]
    values = [math.exp(logprob) for logprob, _ in model.loglikelihood(requests, disable_tqdm=True)]
    return time.process_time() - started, [values[start : start + 5] for start in range(0, len(values), 5)]


job = json.loads(Path(sys.argv[1]).read_text())
torch.set_num_threads(job["threads"])
model = WholeContext(pretrained=job["model"], dtype="float32", device="cpu", logits_cache=True)
prompts = [row["prompt"] for row in job["rows"]]
score(prompts[:1], 1)
batch_size = job["batch_size"] or min((1, 4, 8), key=lambda size: score(prompts[:8], size)[0])
seconds, probabilities = score(prompts, batch_size)
result = {
    "seconds": seconds,
    "probabilities": probabilities,
    "batch_size": batch_size,
    "version": version("lm-eval"),
}
Path("result.json").write_text(json.dumps(result))
