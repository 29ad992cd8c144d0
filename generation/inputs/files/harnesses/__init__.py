"""The layouts of other harnesses' files. Each module declares its own, by what a file is for."""

from generation.inputs.files.harnesses import alpaca_eval, arena_hard, faireval, judgebench, llmbar, mt_bench
from generation.inputs.files.judged import Readers

NAMES = "MT-Bench, Arena-Hard, AlpacaEval, JudgeBench, LLMBar and FairEval"
VERDICTS: Readers = (
    mt_bench.VERDICTS
    | arena_hard.VERDICTS
    | alpaca_eval.VERDICTS
    | judgebench.VERDICTS
    | faireval.VERDICTS
    | llmbar.VERDICTS
)
ANSWERS: Readers = mt_bench.ANSWERS | arena_hard.ANSWERS | alpaca_eval.ANSWERS
QUESTIONS: Readers = mt_bench.QUESTIONS | arena_hard.QUESTIONS | judgebench.QUESTIONS | llmbar.QUESTIONS
