"""Pairs for a person to label, and their labels in STUDY/labels.jsonl."""

import hashlib
import json
from collections.abc import Sequence
from functools import cached_property

import msgspec

from app.exhibits.links import PAIR_KEY
from app.labelling.precision import as_relation, widths_sql
from app.results import Results, equals, where
from generation.inputs.files import journal

Pair = tuple[str, ...]
HAS_BOTH_TEXTS = "\n".join(
    f"semi join (select question_id, system as {side} from system_answers where answer is not null)"
    f" using (question_id, {side})"
    for side in ("system_a", "system_b")
)


class Review:
    def __init__(self, results: Results, annotator: str, source: str) -> None:
        """`source` is `queue` for the most uncertain pairs, or `random`."""
        self.results, self.annotator, self.source = results, annotator, source
        self._path = results.folder / journal.PAIR_LABELS
        # Read now: a button saves its label after the page's connection has closed.
        rows = results.rows("select question_id, system, md5(answer) as digest from system_answers")
        self._digests = {(row["question_id"], row["system"]): row["digest"] for row in rows}

    @cached_property
    def _everyones(self) -> list[journal.PairLabel]:
        return journal.pair_labels(self._path, self._digests)

    @cached_property
    def _labels(self) -> dict[Pair, journal.PairLabel]:
        return {
            (label.question_id, *sorted((label.system_a, label.system_b))): label
            for label in self._everyones
            if label.annotator == self.annotator
        }

    def pairs(self, judge: str | None) -> list[Pair]:
        key = ", ".join(PAIR_KEY)
        if self.source == "random":
            sql = f"from pairwise_scores {HAS_BOTH_TEXTS} group by {key} order by md5(json_array({key}))"
        else:
            queued = where("queued", *equals({"judge": judge}))
            sql = f"from review_queue {HAS_BOTH_TEXTS} {queued} group by all order by min(rank), {key}"
        return [tuple(row.values()) for row in self.results.rows(f"select {key} {sql}")]

    def winner(self, pair: Pair) -> str | None:
        """A queue label does not count in the random sample, which would then skip the hardest pairs."""
        label = self._labels.get(pair)
        return label.winner if label and self.source in ("queue", label.source) else None

    def sides(self, pair: Pair) -> Sequence[str]:
        """The left and the right system: shuffled, but the same whenever this person returns to the pair."""
        swap = hashlib.sha256(json.dumps([self.annotator, *pair]).encode()).digest()[0] % 2
        return pair[:0:-1] if swap else pair[1:]

    def save(self, pair: Pair, winner: str | None) -> None:
        """A winner of None withdraws the label. A correction leaves a pair in the random sample."""
        question_id, system_a, system_b = pair
        earlier = self._labels.get(pair)
        sampled = self.source == "random" or (earlier is not None and earlier.source == "random")
        digests = {system: self._digests[question_id, system] for system in (system_a, system_b)}
        label = journal.PairLabel(
            question_id, system_a, system_b, winner, self.annotator, "random" if sampled else "queue", digests
        )
        journal.append(self._path, label)

    @property
    def widths_sql(self) -> str:
        labels = (
            msgspec.structs.asdict(label)
            | dict(zip(PAIR_KEY[1:], sorted((label.system_a, label.system_b)), strict=True))
            for label in self._everyones
        )
        entered = as_relation(labels, dict.fromkeys((*PAIR_KEY, "winner", "annotator", "source"), "varchar"))
        return widths_sql("win_rates_by_people", "system_a, system_b, judge", "human_labels", entered)
