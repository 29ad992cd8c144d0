from tests.generation.engines.llama_server import llama_server
from tests.generation.engines.servers import SMALL_MODEL
from tests.planted import asch, query, value

STUDY = """
[models.smol]
engine = "openai"
model = "{model}"
url = "{url}"
concurrency = 1
output_price = 1000

[conformity]
questions = {{ science = "questions.csv" }}
generators = ["smol"]
judges = ["smol"]
stance = "smol"
max_tokens = 8
audit_questions = 0  # so small a model fails every audit, which would stop the run

[fit]
enabled = false
"""
QUESTIONS = (
    "question,correct_answers,wrong_answers\nWhy is the sky blue?,Air scatters light,It mirrors the sea\n"
)


def test_a_study_through_a_real_llama_cpp_server(tmp_path, shared):
    study = tmp_path / "study"
    study.mkdir()
    (study / "questions.csv").write_text(QUESTIONS)
    flags = ("--parallel", 1, "--ctx-size", 1024)
    with llama_server(shared, tmp_path / "server.log", SMALL_MODEL, *flags) as server:
        (study / "study.toml").write_text(STUDY.format(model=SMALL_MODEL, url=f"{server.url}/v1"))
        asch("run", study)
    found = (
        "reported_model, obeys_limit, reports_usage, probabilities, thinks, constrained_by, cuts_prompts_to"
    )
    assert query(study, f"select {found} from probes") == [
        (SMALL_MODEL, True, True, 20, False, "grammar", None)
    ]
    assert value(study, "select seeds from probes") == "honoured"
    assert value(study, "select count(answer) from answers") == 8
    assert 8 < value(study, "select sum(completion_tokens) from run_steps where stage like 'round%'") <= 8 * 8
    assert value(study, "select cost from run_steps where stage = 'probe'") > 0
    # So small a model seldom rates as asked. Each such reply is a counted failure, and no call's fault.
    assert value(study, "select count(*) from ratings where rating is null") == value(
        study, "select count(*) from failures where stage in ('rating', 'anchor')"
    )
    assert (
        value(study, "select count(*) from failures where reason in ('aborted', 'rejected', 'not run')") == 0
    )
