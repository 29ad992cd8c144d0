"""Run every benchmark in turn. The SGLang ones need ASCH_SGLANG, and several need ../shared."""

import subprocess
import sys
import tempfile

with tempfile.TemporaryDirectory() as scratch:
    BENCHMARKS = [
        "engines.embedded ratings",
        "engines.embedded ratings --questions 5 --seed 1 --batch-size 1",
        "engines.embedded ratings --sentences 7 --seed 2 --batch-size 1",
        "engines.embedded answers",
        "engines.embedded answers --questions 4 --seed 1",
        "engines.embedded precision --questions 5 --seed 8",
        "engines.llama ratings --seed 7",
        "engines.llama greedy --seed 7 --dtypes bfloat16 int8",
        "engines.llama sampled --seed 7 --dtypes bfloat16",
        "engines.served inspect",
        "engines.served inspect --questions 3",
        "engines.served router --questions 6 --generators 2",
        "engines.sharing openai --seed 7",
        "engines.sharing openai --seed 7 --slots 4",
        "engines.sharing openai --seed 7 --slots 1 --work ratings",
        "engines.sharing sglang --seed 7 --questions 1 --work debate reasons pairwise",
        "engines.sharing torch --seed 7 --questions 1 --work debate reasons pairwise",
        "engines.instant --questions 10",
        "engines.instant --questions 150",
        f"pipeline --keep {scratch}/study",
        f"pages {scratch}/study --times 1 10",
        f"features --keep {scratch}",
        f"pages {scratch}/comparisons-400 {scratch}/debate-400 {scratch}/rubric-400 {scratch}/pairwise-400",
        "coverage",
        "length coverage",
        "length speed",
        "people coverage",
        "people savings",
        "pipeline --scale 0.01",
        "pipeline --scale 10",
        "imports --verdicts 10000",
        "imports",
        "latent.direct speed",
        "latent.direct agreement",
        "latent.scale 375 1500",
        "latent.recovery fit",
        "latent.recovery report",
    ]
    failed = []
    for benchmark in BENCHMARKS:
        print(f"\n== {benchmark}", flush=True)
        if subprocess.run([sys.executable, "-m", *f"benchmarks.{benchmark}".split()]).returncode:
            failed.append(benchmark)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
