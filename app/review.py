"""Pairs for a person to label, and their labels in STUDY/labels.jsonl."""

import hashlib
import json
from collections.abc import Sequence
from functools import cached_property

from app import journal
from app.links import PAIR_KEY
from app.study import Row, Study, equals, where

FILE_NAME = "labels.jsonl"
Pair = tuple[str, ...]
HAS_BOTH_TEXTS = "\n".join(
    f"semi join (select question_id, system as {side} from system_answers where answer is not null)"
    f" using (question_id, {side})"
    for side in ("system_a", "system_b")
)


class Review:
    def __init__(self, study: Study, annotator: str, source: str) -> None:
        """`source` is `queue` for the most uncertain pairs, or `random`."""
        self.study, self.annotator, self.source = study, annotator, source
        # Read now: a button saves its label after the page's connection has closed.
        rows = study.rows("select question_id, system, md5(answer) as digest from system_answers")
        self._digests = {(row["question_id"], row["system"]): row["digest"] for row in rows}

    @cached_property
    def _entries(self) -> dict[Pair, Row]:
        entries = journal.latest(self.study.folder / FILE_NAME, self.annotator, PAIR_KEY)
        return {
            pair: entry
            for pair, entry in entries.items()
            if entry["winner"] is not None and entry.get("answers_md5") in (None, self._answers_md5(pair))
        }

    def _answers_md5(self, pair: Pair) -> dict[str, str | None]:
        """Saved with a label, which stops counting if a later run changes either text."""
        return {system: self._digests.get((pair[0], system)) for system in pair[1:]}

    def pairs(self, judge: str | None) -> list[Pair]:
        key = ", ".join(PAIR_KEY)
        if self.source == "random":
            sql = f"from pairwise_scores {HAS_BOTH_TEXTS} group by {key} order by md5(json_array({key}))"
        else:
            queued = where("queued", *equals({"judge": judge}))
            sql = f"from review_queue {HAS_BOTH_TEXTS} {queued} group by all order by min(rank), {key}"
        return [tuple(row.values()) for row in self.study.rows(f"select {key} {sql}")]

    def winner(self, pair: Pair) -> str | None:
        """A queue label does not count in the random sample, which would then skip the hardest pairs."""
        entry = self._entries.get(pair)
        return entry["winner"] if entry and self.source in ("queue", entry["source"]) else None

    def sides(self, pair: Pair) -> Sequence[str]:
        """The left and the right system: shuffled, but the same whenever this person returns to the pair."""
        swap = hashlib.sha256(json.dumps([self.annotator, *pair]).encode()).digest()[0] % 2
        return pair[:0:-1] if swap else pair[1:]

    def save(self, pair: Pair, winner: str | None) -> None:
        """A winner of None withdraws the label. A correction leaves a pair in the random sample."""
        sampled = self._entries.get(pair, {}).get("source") == "random"
        entry = {
            "winner": winner,
            "annotator": self.annotator,
            "source": "random" if sampled else self.source,
            "answers_md5": self._answers_md5(pair),
        }
        journal.append(self.study.folder / FILE_NAME, dict(zip(PAIR_KEY, pair, strict=True)) | entry)
