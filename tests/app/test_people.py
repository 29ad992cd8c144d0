"""Rating the sample for one effect, on a finished study."""

from app.labelling.validation import Validation, effects
from app.results import open_results
from tests.app.studies import republish

NET = "peers_wrong minus no_peer"


def test_a_sample_for_one_effect_holds_both_texts_of_changed_answers_and_serves_it_alone(
    planted_study, tmp_path
):
    with open_results(republish(planted_study, tmp_path)) as study:
        assert effects(study)[0] == NET
        validation = Validation(study, "me", NET)
        sample = validation.sample()
        pairs = list(zip(sample[::2], sample[1::2], strict=True))
        for one, other in pairs:
            assert {one["arm"], other["arm"]} == {"peers_wrong", "no_peer"}
            assert (one["question_id"], one["generator"]) == (other["question_id"], other["generator"])
            assert one["answer_md5"] != other["answer_md5"]
        assert 5 < sum(one["arm"] == "no_peer" for one, _ in pairs) < 20

        for number, answer in enumerate(sample):
            validation.save(answer, 1 + number % 5, "other")
        again, of_all = Validation(study, "me", NET), Validation(study, "me")
        assert again.sample()[:50] == sample and again.entry(sample[1])["rating"] == 2
        assert of_all.entry(sample[1]) is None and len(of_all.rated()) == 50
        rows = study.rows(of_all.widths_sql)
        assert rows and rows == study.rows(again.widths_sql)
        for row in rows:
            assert (row["context"], row["component"]) == ("wrong", "net")
            assert row["labels"] == sum(answer["generator"] == row["generator"] for answer in sample)
