import json

from app import journal


def test_the_last_entry_of_each_annotator_wins(tmp_path):
    path = tmp_path / "labels.jsonl"
    for annotator, winner in [("first", "x"), ("second", "y"), ("first", "z\u2028\n")]:
        journal.append(path, {"id": "007", "annotator": annotator, "winner": winner})
    assert journal.latest(path, "first", ["id"])["007",]["winner"] == "z\u2028\n"
    assert journal.latest(path, "second", ["id"])["007",]["winner"] == "y"
    assert len(path.read_text().splitlines()) == 3


def test_a_line_torn_at_any_byte_does_not_swallow_the_next(tmp_path):
    path = tmp_path / "labels.jsonl"
    line = json.dumps({"id": "1", "annotator": "first"})
    for length in range(1, len(line)):
        path.write_text(line[:length])
        journal.append(path, {"id": "2", "annotator": "first"})
        assert list(journal.latest(path, "first", ["id"])) == [("2",)]
        assert path.read_text().startswith(line[:length] + "\n")
