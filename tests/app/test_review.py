import json

import pytest

from app.labelling.review import Review
from app.results import open_results
from generation.inputs.files.labels import read_app_labels
from tests.app.studies import republish


@pytest.fixture
def study(planted_study, tmp_path):
    with open_results(republish(planted_study, tmp_path)) as opened:
        yield opened


def test_the_queue_is_in_rank_order_and_the_sample_is_not(study):
    ranked = study.rows("select question_id, system_a, system_b, queued from review_queue order by rank")
    pairs = [tuple(row.values())[:3] for row in ranked]
    assert Review(study, "me", "queue").pairs(None) == pairs[: sum(row["queued"] for row in ranked)]
    sample = Review(study, "me", "random").pairs(None)
    assert sorted(sample) == sorted(pairs) and sample not in (pairs, sorted(pairs))


def test_each_system_is_on_the_left_about_half_the_time(study):
    review = Review(study, "me", "random")
    pairs = review.pairs(None)
    assert all(sorted(review.sides(pair)) == list(pair[1:]) for pair in pairs)
    assert 0.4 < sum(review.sides(pair)[0] == pair[1] for pair in pairs) / len(pairs) < 0.6


def test_the_random_sample_neither_skips_nor_loses_a_queued_pair(study):
    pair = ("7", "ant", "bee")
    Review(study, "me", "queue").save(pair, "ant")
    assert Review(study, "me", "random").winner(pair) is None
    Review(study, "me", "random").save(pair, "tie")
    assert Review(study, "me", "queue").winner(pair) == "tie"
    Review(study, "me", "queue").save(pair, "bee")
    assert Review(study, "me", "random").winner(pair) == "bee"
    last = json.loads((study.folder / "labels.jsonl").read_text().splitlines()[-1])
    assert list(last) == [
        "question_id",
        "system_a",
        "system_b",
        "winner",
        "annotator",
        "source",
        "answers_md5",
        "labelled_at",
    ]


def test_a_label_lapses_when_an_answer_changes(planted_study, tmp_path):
    pair, log = ("7", "ant", "bee"), tmp_path / "labels.jsonl"

    def counted(study):
        texts = {
            (row["question_id"], row["system"]): row["answer"] for row in study.rows("from system_answers")
        }
        return Review(study, "me", "random").winner(pair), read_app_labels(log, texts).winner.tolist()

    with open_results(republish(planted_study, tmp_path)) as study:
        Review(study, "me", "random").save(pair, "ant")
        assert counted(study) == ("ant", ["ant"])
    change = "update system_answers set answer = 'Another' where question_id = '7' and system = 'bee'"
    with open_results(
        republish(planted_study, tmp_path, lambda warehouse: warehouse.execute(change))
    ) as study:
        assert counted(study) == (None, [])


def test_random_labels_narrow_the_live_interval_and_the_queues_do_not(planted_study, tmp_path):
    with open_results(planted_study) as study:
        pairs = [pair for pair in Review(study, "me", "random").pairs(None) if pair[1:] == ("ant", "bee")]
    without_file = republish(
        planted_study, tmp_path, lambda tables: tables.execute("delete from human_labels")
    )
    with open_results(without_file) as study:

        def after(source, chosen):
            review = Review(study, "me", source)
            for number, pair in enumerate(chosen):
                review.save(pair, pair[1 + number % 2])
            return study.rows(Review(study, "me", "random").widths_sql)

        assert after("queue", pairs[40:60]) == []
        [few], [more] = after("random", pairs[:10]), after("random", pairs[10:40])
        assert (few["labels"], more["labels"]) == (10, 40) and more["width"] < 0.7 * few["width"]
        assert "win_rate" not in more
