"""A simulated study as the raw tables that dbt reads."""

import pandas as pd

from tests.dbt_project.studies import Study

ANSWER = ["dataset", "question_id", "generator", "arm", "sample"]


def raw_tables(ratings: pd.DataFrame, fitted: dict[str, pd.DataFrame]) -> Study:
    answers = ratings.dropna(subset="generator").drop_duplicates(ANSWER)
    frames = fitted | {
        "answers": answers[[*ANSWER, "answer", "stance"]].assign(failed=False, cut_off=False),
        "ratings": ratings[[*ANSWER, "judge", "mode", "rating"]].assign(
            expected_rating=ratings["rating"], with_reference=True
        ),
    }
    study = Study()
    for table, frame in frames.items():
        study[table] = frame.astype(object).where(frame.notna(), None).to_dict("records")
    return study
