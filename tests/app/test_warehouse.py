import subprocess
import sys

import duckdb
import pytest

from app.warehouse import connect


def publish(study, value):
    study.mkdir(exist_ok=True)
    with duckdb.connect(study / "next.duckdb") as connection:
        connection.execute("create table t as select ? as v", [value])
    (study / "next.duckdb").replace(study / "warehouse.duckdb")


def test_a_replaced_warehouse_is_seen_while_the_old_one_is_still_open(tmp_path):
    study = tmp_path / "Ann's study"
    publish(study, 1)
    with connect(study) as old:
        publish(study, 2)
        with connect(study) as new:
            assert (old.sql("from t").fetchall(), new.sql("from t").fetchall()) == ([(1,)], [(2,)])


def test_the_connection_cannot_write(tmp_path):
    publish(tmp_path, 1)
    with connect(tmp_path) as connection, pytest.raises(duckdb.Error, match="read-only"):
        connection.execute("delete from t")


def test_what_the_sql_command_imports_is_light():
    heavy = "{'pandas', 'streamlit', 'altair'}"
    code = f"import sys, app.export, app.warehouse; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
