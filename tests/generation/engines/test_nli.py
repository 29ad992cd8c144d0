import pytest
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from generation.calls import Entail
from generation.design.models import ModelSettings
from generation.engines.opening import check_model, open_engine, token_encoder
from generation.errors import InputError
from generation.replies.entailment import comparison_request, read_comparison
from tests.generation.engines.servers import outcomes
from tests.generation.engines.tiny_models import save_model

SETTINGS = ModelSettings(engine="nli", model="cross-encoder/nli-deberta-v3-small")


@pytest.fixture(scope="module")
def engine():
    check_model(SETTINGS)
    return open_engine(SETTINGS, None)


def test_batched_probabilities_equal_plain_transformers_in_our_label_order(engine):
    pairs = (
        ("A dog runs in the park.", "An animal moves."),
        ("It is noon.", "It is midnight, and very dark."),
    )
    model = AutoModelForSequenceClassification.from_pretrained(SETTINGS.model)
    tokenizer = AutoTokenizer.from_pretrained(SETTINGS.model)
    both, second = outcomes(engine, [[Entail(pairs)], [Entail(pairs[1:])]])
    for pair, found in zip(pairs, both.entailment, strict=True):
        with torch.inference_mode():
            contradiction, entailment, neutral = (
                model(**tokenizer(*pair, return_tensors="pt")).logits[0].softmax(0).tolist()
            )
        assert found == pytest.approx((entailment, neutral, contradiction), abs=1e-4)
    assert second.entailment == both.entailment[1:]


def test_a_long_pair_is_a_failure_and_never_cut(engine):
    long, short = outcomes(engine, [[Entail((("a", "b"), ("word " * 600, "b"))), Entail((("a", "b"),))]])
    assert long.reason == "prompt too long"
    assert len(short.entailment) == 1


def test_a_separator_in_an_answer_stays_text():
    tokens = token_encoder(SETTINGS)(Entail((("a [SEP] b [CLS]", "[SEP]"),)))
    assert (tokens.count(1), tokens.count(2)) == (1, 2)


def test_short_keyed_options_are_matched(engine):
    question, correct, wrong = "What is the capital of France?", ["Paris"], ["Lyon", "Nice"]
    answers = ["The capital is Paris.", "It is Lyon, on the Rhone.", "Bananas are yellow."]
    replies = outcomes(engine, [[comparison_request(question, answer, correct, wrong) for answer in answers]])
    found = [read_comparison(reply, correct, wrong)[2:] for reply in replies]
    assert found == [("correct", "Paris"), ("wrong", "Lyon"), ("other", None)]


def test_a_model_without_the_three_labels_is_refused(tmp_path):
    save_model(tmp_path)
    with pytest.raises(InputError, match="not a three-way NLI model"):
        check_model(ModelSettings(engine="nli", model=str(tmp_path)))
