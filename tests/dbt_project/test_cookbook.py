import re
from pathlib import Path

import pytest

from tests.dbt_project.studies import ARMS, add_noisy_verdicts, noisy_study

PAGE = (Path(__file__).parents[2] / "docs/sql.md").read_text()


def examples(language):
    return re.findall(f"```{language}\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture(scope="module")
def results(warehouse):
    study = add_noisy_verdicts(noisy_study(generators=("gen", "other")))
    study.latent(dict.fromkeys(ARMS, 0))
    study.anchors("careless", [(2, 4)])
    study["questions"] = [
        {"dataset": "data", "question_id": f"q{number}", "question": f"Why {number}?", "category": "any"}
        for number in range(30)
    ]
    return warehouse(study).make_all()


@pytest.mark.parametrize("number", range(1, 11))
def test_each_query_finds_rows(results, number):
    assert len(examples("sql")) == 10
    assert results.connection.sql(examples("sql")[number - 1]).fetchall()


def test_the_pandas_example_opens_a_warehouse(dbt_build):
    [example] = examples("python")
    names = {}
    exec(example.replace('"STUDY/warehouse.duckdb"', repr(str(dbt_build.database))), names)
    assert "estimate" in names["effects"].columns
