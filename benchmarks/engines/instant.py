"""The runner alone, storing included, against Inspect AI on a server that answers at once.

python -m benchmarks.engines.instant [--questions N]
"""

import argparse
import json
import multiprocessing
import socket

from aiohttp import web

from benchmarks.engines.workload import MODEL, rating_tasks, run_asch, run_peer
from benchmarks.judges import CACHE
from generation.design.models import ModelSettings
from generation.engines.opening import open_engine

PEER_CALLS = 448  # fewer than Asch makes, as each takes so much longer
_TOP = [{"token": label, "logprob": -1.0 if label == "4" else -2.0} for label in "41235"]
_CHOICE = {"index": 0, "message": {"role": "assistant", "content": "4"}, "finish_reason": "stop"}
_COMPLETION = {"id": "1", "object": "chat.completion", "created": 0, "model": MODEL}
_USAGE = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
_LABELS = [[[-1.0 if token == 36 else -2.0, token, None] for token in range(33, 38)]]


async def reply(request: web.Request) -> web.Response:
    if request.method == "GET":
        return web.json_response({"model_path": MODEL, "data": [{"id": MODEL}]})
    body = json.loads(await request.read())
    if request.path == "/generate":
        meta = {"finish_reason": {"type": "length"}, "prompt_tokens": len(body["input_ids"])}
        return web.json_response({"text": "", "meta_info": meta | {"output_token_ids_logprobs": _LABELS}})
    logprobs = {"content": [_TOP[0] | {"top_logprobs": _TOP}]} if body.get("logprobs") else None
    return web.json_response(_COMPLETION | {"choices": [_CHOICE | {"logprobs": logprobs}], "usage": _USAGE})


def serve(listener: socket.socket) -> None:
    application = web.Application()
    application.router.add_route("*", "/{path:.*}", reply)
    web.run_app(application, sock=listener, print=None, access_log=None)


def main(questions: int) -> None:
    listener = socket.create_server(("127.0.0.1", 0))
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    multiprocessing.Process(target=serve, args=(listener,), daemon=True).start()
    tasks = rating_tasks(questions, seed=0)
    run = {"digit_only": True, "connections": 64, "max_tokens": 1}
    (peer,) = run_peer(
        "inspect", "inspect_ratings.py", tasks[:PEER_CALLS], url=url, server_pids=[], runs=[run]
    )
    assert set(peer["replies"]) == {"4"}
    peer_rate = len(peer["replies"]) / peer["client_seconds"]
    print(
        f"Inspect AI {peer['version']}: {peer_rate:.0f} calls a CPU second, over {len(peer['replies'])} calls"
    )
    for engine, address in (("openai", f"{url}/v1"), ("sglang", url)):
        settings = ModelSettings(engine=engine, model=MODEL, url=address, concurrency=64)
        seconds, usage = run_asch(settings, open_engine(settings, CACHE), tasks)
        assert {task.value["rating"] for task in tasks} == {4}
        rate = usage.calls / seconds
        print(f"Asch, {engine} engine: {rate:.0f}, over {usage.calls} calls: {rate / peer_rate:.0f}x")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--questions", type=int, default=100)
    main(parser.parse_args().questions)
