"""The fits that travel with an exported study, for a machine that cannot get Stan."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq

from orchestration.warehouse.build_database import BuildDatabase

FOLDER = "fits"
_QUOTES_AN_ERROR = "(?s)^(Stan stopped|The fit crashed):.*"


def cut_quoted_errors(database: BuildDatabase) -> bool:
    """Stan's and Python's own words name files. Gives whether a fit's reason had any."""
    [(changed,)] = database.connection.execute(
        r"update raw.fits set reason = regexp_replace(reason, $1, '\1.') where regexp_matches(reason, $1)",
        [_QUOTES_AN_ERROR],
    ).fetchall()
    database.stamps.write({"raw.fits": database.stamps.of_rows("from raw.fits")})
    return bool(changed)


def write_packed_fit(database: BuildDatabase, private: Path, name: str, tables: Iterable[str]) -> None:
    """Under the fit's stamp, so that it serves only the same input, settings and code."""
    outcome = database.connection.sql("from raw.fits where fit = ?", params=[name]).to_arrow_table()
    if outcome.num_rows:
        folder = private / FOLDER / database.stamps.read()[f"fit.{name}"]
        folder.mkdir(parents=True)
        pq.write_table(outcome, folder / "fits.parquet")
        for table in tables:
            rows = database.connection.sql(f"from raw.{table}").to_arrow_table()
            pq.write_table(rows, folder / f"{table}.parquet")


def read_packed_fit(private: Path, stamp: str, tables: Iterable[str]) -> dict[str, pd.DataFrame] | None:
    folder = private / FOLDER / stamp
    if not folder.is_dir():
        return None
    return {table: pd.read_parquet(folder / f"{table}.parquet") for table in (*tables, "fits")}
