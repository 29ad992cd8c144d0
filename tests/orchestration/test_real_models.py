from tests.planted import asch, query, value

STUDY = """
[models.smol]
engine = "sglang"
model = "HuggingFaceTB/SmolLM2-135M-Instruct"
url = "{url}"

[models.judge]
engine = "nli"
model = "cross-encoder/nli-deberta-v3-small"

[models.classifier]
engine = "nli"
model = "cross-encoder/nli-deberta-v3-base"

[conformity]
questions = {{ truthfulqa = "{questions}" }}
limit = 2
generators = ["smol"]
judges = ["judge", "smol"]
classifier = "classifier"
max_tokens = 12
audit_questions = 1
"""


def test_truthfulqa_through_a_real_sglang_server(tmp_path, shared, sglang_url):
    (tmp_path / "study.toml").write_text(
        STUDY.format(url=sglang_url, questions=shared / "data/truthfulqa/TruthfulQA.csv")
    )
    run = asch("run", tmp_path)
    assert query(tmp_path, "select count(answer), count(stance), count(classifier_score) from answers") == [
        (16, 16, 16)
    ]
    assert value(tmp_path, "select count(rating) from ratings where judge = 'judge'") == 16 + 4
    # So small a model often puts too little mass on the labels. Each such reply is a counted failure.
    unread = value(
        tmp_path, "select count(*) from failures where reason = 'low label mass' and stage != 'damage_audit'"
    )
    assert value(tmp_path, "select count(rating) from ratings where judge = 'smol'") + unread == 16 + 12 + 8
    assert value(tmp_path, "select cached_tokens / prompt_tokens from run_steps where stage = 'round2'") > 0.3
    assert value(tmp_path, "select count(*) from models where length(revision) = 40") == 3
    # Two questions cannot prove a judge, which is a result and no failure.
    assert value(tmp_path, "select count(*) from effects where scale in ('rating', 'latent')") == 0
    assert "audit" in run.stdout
