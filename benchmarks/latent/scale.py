"""Time and memory of one fit of the paper's design: 3 datasets, 4 generators, 8 arms, 4 judges.

python -m benchmarks.latent.scale QUESTIONS...    # in all datasets together; the paper has 1500
"""

import argparse
import os
import time
from concurrent.futures import ThreadPoolExecutor

import psutil

from stan.latent import fit_latent, latent_executable
from stan.simulation import draw_ratings
from tests.stan.populations import paper_population


def resident_bytes() -> int:
    """Of this process and all its descendants."""
    ours = {os.getpid(), *(child.pid for child in psutil.Process().children(recursive=True))}
    return sum(p.info["memory_info"].rss for p in psutil.process_iter(["memory_info"]) if p.pid in ours)


def measure(questions: int, repeat_share: float) -> None:
    population = paper_population(datasets=3, generators=4, judges=4, repeat_share=repeat_share)
    ratings = draw_ratings(population, questions // 3, seed=0)
    ratings = ratings[ratings["generator"].str[-1] != ratings["judge"].str[-1]]  # no judge rates itself
    started, peak = sum(os.times()[:4]), 0
    with ThreadPoolExecutor() as pool:
        running = pool.submit(fit_latent, ratings, seed=0, log=print)
        while not running.done():
            peak = max(peak, resident_bytes())
            time.sleep(0.5)
    seconds = sum(os.times()[:4]) - started
    print(f"{questions} questions, {len(ratings):,} ratings: {seconds:.0f} CPU s, {peak / 2**30:.2f} GiB")
    print(running.result()["fits"].round(3).to_string(index=False), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=int, nargs="+")
    parser.add_argument("--repeat-share", type=float, default=0)
    options = parser.parse_args()
    latent_executable(print)
    for size in options.questions:
        measure(size, options.repeat_share)
