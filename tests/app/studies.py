"""Variants of a finished study's warehouse."""

import shutil

import duckdb

from app.search.answers import search_answers
from app.search.pairs import search_pairs
from app.search.trials import search_trials
from app.search.turns import search_turns

# Markdown, HTML, SQL, LaTeX and a formula at once. The image would be fetched from the app's own server.
MARKUP = "=1+1 ![i](/fetched.png) [l](/linked) <img src=/fetched.png> **b** it's \\x{_}"
NAMES = "follower|noisy-swayed|referee|codes|\\bant\\b|\\blaw\\b|code word|I say|Explain|An answer|Both have"


def republish(source, folder, edit=lambda connection: None):
    """Publish an edited copy of the source's warehouse in the folder, by a rename as the pipeline does."""
    folder.mkdir(exist_ok=True)
    shutil.copyfile(source / "warehouse.duckdb", folder / "next.duckdb")
    with duckdb.connect(folder / "next.duckdb") as connection:
        edit(connection)
    (folder / "next.duckdb").replace(folder / "warehouse.duckdb")
    return folder


def add_generators(connection, wanted):
    """Copy one generator until there are so many, and one comparison for every pair of them."""
    names = [name for (name,) in connection.execute("select distinct generator from answers").fetchall()]
    copies = [f"copy-{number}" for number in range(len(names), wanted)]
    having = "select table_name from duckdb_columns() where column_name = ?"
    for (table,) in connection.execute(having, ["generator"]).fetchall():
        connection.execute(
            f"insert into {table} select {table}.* replace (copy as generator)"
            f" from {table}, unnest($1) as copies(copy) where generator = $2",
            [copies, min(names)],
        )
    for (table,) in connection.execute(having, ["generator_a"]).fetchall():
        connection.execute(
            f"create or replace table {table} as"
            f" select {table}.* replace (a as generator_a, b as generator_b)"
            f" from {table}, unnest($1) as firsts(a), unnest($1) as seconds(b)"
            " where a < b and generator_a = $2 and generator_b = $3",
            [names + copies, min(names), max(names)],
        )


def add_markup(connection):
    """Put MARKUP before the names of a generator, judge, dataset, system and category, and into the texts."""
    columns = connection.execute(
        "select table_name, column_name from duckdb_columns() where not internal and data_type = 'VARCHAR'"
        " and table_name not in ('runs', 'study_files') and column_name != 'messages'"
    )
    for table, column in columns.fetchall():
        connection.execute(
            f'update {table} set "{column}" = regexp_replace("{column}", $1, $2, \'g\')'
            f' where regexp_matches("{column}", $1)',
            [NAMES, MARKUP.replace("\\", "\\\\") + " \\0"],
        )


def search_of(link, design):
    """What the link's page lists, or None for a page without a list."""
    if link.page == "pairs":
        return search_pairs(link.filters)
    if link.page == "trials":
        return search_trials(link.filters)
    if link.page == "turns":
        return search_turns(link.filters)
    return search_answers(link.filters, design) if link.page == "transcripts" else None


def behind(results, exhibit, row, column):
    """The table that a click opens."""
    return results.rows(search_of(exhibit.link(row, column, results.design), results.design).sql)


def rows_of(results, exhibit, **chosen):
    found = exhibit.rows(results, chosen)
    assert found, exhibit.title
    return found


def empty_every_table(connection):
    for (table,) in connection.execute("show tables").fetchall():
        connection.execute(f"delete from {table}")
