"""Work on several tables at once keeps their order, and stops when one piece of it breaks."""

import random
import threading

import duckdb
import pytest

from orchestration.warehouse.build_database import BuildDatabase, BuildFile


@pytest.fixture
def database():
    with duckdb.connect() as connection:
        yield BuildDatabase(connection)


def test_each_table_is_built_after_its_parents(database):
    chance, names = random.Random(0), [f"t{number}" for number in range(30)]
    parents = {name: chance.sample(names[:place], min(place, 2)) for place, name in enumerate(names)}
    paths = {}
    for name in names:
        paths[name] = 1 + sum(map(paths.get, parents[name]))

    def build(own, name):
        terms = "".join(f" + (from {parent})" for parent in parents[name])
        own.connection.execute(f"create temp macro one() as 1; create table {name} as select one(){terms}")

    database.in_parallel({name: [*parents[name], "raw.given"] for name in reversed(names)}, build)
    assert {name: database.connection.execute(f"from {name}").fetchone()[0] for name in names} == paths


def test_an_error_interrupts_the_other_query_and_starts_no_more(database):
    both, begun = threading.Barrier(2, timeout=30), set()

    def work(own, name):
        begun.add(name)
        both.wait()
        if name == "broken":
            raise KeyboardInterrupt
        own.connection.execute("select sum(hash(range)) from range(1000000000000000)").fetchall()

    with pytest.raises(KeyboardInterrupt):
        database.in_parallel({"broken": (), "endless": (), "later": ["broken"]}, work)
    assert begun == {"broken", "endless"}


def test_memory_is_held_down_only_while_raw_rows_are_written(tmp_path, database):
    def limit(of):
        return of.connection.sql("select current_setting('memory_limit')").fetchall()

    file = BuildFile(tmp_path / "build.duckdb")
    with file.use() as building:
        assert limit(building) == limit(database)
        with building.little_memory():
            assert limit(building) == [("732.4 MiB",)]  # 768 MB
        assert limit(building) == limit(database)
    file.close()
