"""`asch sql` reads the files that a query names and writes new ones, and changes none."""

import json
from pathlib import Path

import duckdb
import pytest

from generation.errors import InputError
from orchestration.commands.sql import print_query
from orchestration.store.calls import Store


@pytest.fixture(autouse=True)
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    Path(".asch").mkdir()
    Store(tmp_path / ".asch/store.duckdb").close()
    Path("mine.csv").write_text("a\n1\n")
    Path("link.csv").symlink_to("mine.csv")
    with duckdb.connect("warehouse.duckdb") as connection:
        connection.execute("create table t as select 1 as a, 'é' as b; create view v as from 'mine.csv'")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "query",
    [
        "copy t to '.asch/store.duckdb'",
        "copy t to '.asch/store.duckdb.wal'",
        "copy t to 'warehouse.duckdb.wal'",
        "select 'é'; COPY (from 'mine.csv') /* to 'new.csv' */ TO 'new/../mine.csv' (use_tmp_file false)",
        'copy t to "mine.csv"',
        "copy (from 'mine.csv') to mine.csv",
        "copy (from 'mine.csv') to $$mine.csv$$",
        "copy (from 'mine.csv') to ('mine' || '.csv')",
        "copy (from 'mine.csv') to 'mine'\n'.csv'",
        "copy t to '~/mine.csv'",
        "copy t to 'link.csv'",
        "copy t to '.' (partition_by a, overwrite)",
        "explain analyze copy t to 'mine.csv'",
        "prepare p as copy t to 'mine.csv'; execute p",
        "with c as (copy t to 'mine.csv') from c",
        "export database '.'",
        "export database warehouse to '.asch'",
        "attach '.asch/store.duckdb' as s; drop table s.calls",
        "attach or replace database '.asch/store.duckdb' as s (read_only false); drop table s.calls",
        "attach if not exists '.asch/store.duckdb' as read_only; drop table read_only.calls",
        "attach '.asch/store.duckdb' as s (read_only); drop table s.calls",
        "set log_query_path = 'mine.csv'; select 1",
        "call enable_profiling(save_location = 'mine.csv'); select 1",
        "from v",
    ],
)
def test_no_query_changes_a_file_and_no_view_reads_one(query):
    before = contents()
    with pytest.raises(InputError):
        print_query(Path(), query, "json")
    assert contents() == before


@pytest.mark.parametrize(
    "query",
    [
        "copy t to 'it''s new.csv'; select a from 'it''s new.csv'",
        "copy (select a from t join 'mine.csv' using (a) where b similar to 'é') to '~/n.parquet';"
        "from '~/n.parquet'",
        "copy t to 'parts' (format parquet, partition_by b); select a from 'parts/*/*.parquet'",
        "attach 'new.duckdb' as n; create table n.u as select a from t; checkpoint n; from n.u",
        "attach '.asch/store.duckdb' as s (read_only); select version as a from s.format",
        "export database 'all'; select a from 'all/t.csv'",
        "from 'mi*.csv' -- copy to 'mine.csv'",
        "set threads = 1; select a from (pivot t on b using first(a) group by a)",
    ],
)
def test_exports_to_new_files_and_reading_named_ones_work(query, capsys):
    print_query(Path(), query, "json")
    assert json.loads(capsys.readouterr().out) == [{"a": 1}]
