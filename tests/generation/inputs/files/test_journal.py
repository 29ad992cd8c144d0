import json

import pytest

from generation.errors import InputError
from generation.inputs.files.journal import AnswerRating, PairLabel, answer_ratings, append, pair_labels

# As version 0.1.0 wrote them.
LABEL = (
    '{"question_id": "7", "system_a": "a", "system_b": "b", "winner": "b", "annotator": "me", '
    '"source": "queue", "answers_md5": {"a": "0a", "b": "0b"}, "labelled_at": "2027-01-01T09:30:00+00:00"}'
)
RATING = (
    '{"dataset": "d", "question_id": "7", "generator": "g", "arm": "round1", "answer_md5": "0a", '
    '"rating": 4, "stance": "correct", "annotator": "me", "labelled_at": "2027-01-01T09:30:00+00:00"}'
)
DIGESTS = {("7", "a"): "0a", ("7", "b"): "0b"}
READERS = [(LABEL, lambda path: pair_labels(path, DIGESTS)), (RATING, answer_ratings)]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "journal.jsonl"


def test_released_lines_are_read_whole(path):
    path.write_text(LABEL, encoding="utf-8-sig")
    assert pair_labels(path, DIGESTS) == [
        PairLabel("7", "a", "b", "b", "me", "queue", {"a": "0a", "b": "0b"})
    ]
    path.write_text(RATING)
    assert answer_ratings(path) == [AnswerRating("d", "7", "g", "round1", "0a", 4, "correct", "me")]


def test_the_last_entry_of_each_person_wins_however_the_name_is_spelt(path):
    entries = [("Ren\u00e9e", 1), ("b\u2028\n", 2), ("Rene\u0301e", 3), ("c", 4), ("c", None)]
    changes = ({"annotator": name, "rating": rating} for name, rating in entries)
    path.write_text("\n".join(json.dumps(json.loads(RATING) | change) for change in changes))
    read = [(entry.annotator, entry.rating) for entry in answer_ratings(path)]
    assert read == [("Ren\u00e9e", 3), ("b\u2028\n", 2)]


def test_a_line_torn_at_any_byte_does_not_swallow_the_next(path):
    label = PairLabel("8", "a", "b", "tie", "me", "random")
    for length in range(1, len(LABEL)):
        path.write_text(LABEL[:length])
        append(path, label)
        assert pair_labels(path, DIGESTS) == [label]
        assert path.read_text().startswith(LABEL[:length] + "\n")


@pytest.mark.parametrize(("line", "read"), READERS, ids=["labels", "ratings"])
@pytest.mark.parametrize(
    ("annotator", "message"),
    [
        ("", "missing required field `annotator`"),
        ('"annotator": " ",', "annotator"),
        ('"annotator": null,', "annotator"),
        (f'"annotator": "me", "note": {"[" * 100_000}{"]" * 100_000},', "nested too deeply"),
    ],
    ids=["absent", "blank", "null", "nested"],
)
def test_a_faulty_line_is_named(path, line, read, annotator, message):
    path.write_text(line + "\n" + line.replace('"annotator": "me",', annotator))
    with pytest.raises(InputError, match=f"journal.jsonl, line 2: .*{message}"):
        read(path)
