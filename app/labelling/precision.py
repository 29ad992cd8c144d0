"""How precise the estimates by people's labels are, counting the labels given since the last run.

The estimates themselves stay hidden: one that moved after a label would give away its arm or its system.
"""

import json
from collections.abc import Iterable, Mapping

from app.results import Row
from app.warehouse import literal

WIDTHS = "labels, high - low as width, width_from_labels_alone, width_with_all_labelled, more_labels"


def as_relation(rows: Iterable[Row], columns: Mapping[str, str]) -> str:
    """A query that gives these rows. `columns` has their types."""
    values = json.dumps([{column: row[column] for column in columns} for row in rows])
    return f"select unnest(from_json({literal(values)}, {literal(json.dumps([columns]))}), recursive := true)"


def widths_sql(macro: str, keys: str, published: str, entered: str, condition: str = "") -> str:
    """`published` is the table that has the labels from a file, and `entered` a query for the app's."""
    return (
        f"with all_labels as (from {published} where source = 'file' union all by name {entered})\n"
        f"select {keys}, {WIDTHS}\nfrom {macro}('all_labels') {condition}\norder by {keys}"
    )
