import csv
from xml.etree import ElementTree

import pytest

from app.report.document import write_report
from generation.errors import InputError
from tests.app.studies import MARKUP, add_markup, empty_every_table, republish
from tests.planted import query, value


@pytest.fixture(scope="module")
def report(planted_study, tmp_path_factory):
    return write_report(republish(planted_study, tmp_path_factory.mktemp("report") / "study", add_markup))


def test_it_opens_offline_with_every_finding_and_figure(report, browser):
    with browser.new_context(offline=True) as context:
        page, requests = context.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(report.as_uri())
        sentences = [
            row[0] for row in query(report.parents[1], "select sentence from findings order by position")
        ]
        assert sorted(page.locator(".finding p").all_text_contents()) == sorted(sentences)
        assert any(MARKUP in sentence for sentence in sentences)
        widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
        assert len(widths) == len(list(report.parent.glob("figures/*.svg"))) > 30 and min(widths) > 0
        assert requests == [report.as_uri()]
        assert "It covers 144 questions" in page.inner_text("body")
        assert "The study's seed was 0." in page.inner_text(".methods")
        assert "Answer to rate: {{ answer }}" in page.inner_text("body")


def test_in_print_every_figure_and_table_shows_and_fits_the_page(report, browser):
    with browser.new_context(viewport={"width": 680, "height": 1000}) as context:  # A4 less its margins
        page = context.new_page()
        page.goto(report.as_uri())
        page.emulate_media(media="print")
        boxes = page.evaluate(
            """[...document.querySelectorAll('img, table')].map(it => ({
                tag: it.tagName, shown: it.checkVisibility(), natural: it.naturalWidth,
                ...it.getBoundingClientRect().toJSON()}))"""
        )
        assert all(box["shown"] and box["right"] <= 680.5 for box in boxes)
        assert all(box["width"] > 0.8 * box["natural"] for box in boxes if box["tag"] == "IMG")
        assert page.locator("figure.leading").count() == len(list(report.parent.glob("figures/*.pdf"))) == 6
        summary = query(report.parents[1], "select question || ' ' || answer from summary order by position")
        assert page.locator(".summary p").all_text_contents() == [line for (line,) in summary]
        whole = query(report.parents[1], "select unnest(split(in_full, chr(10))) from summary")
        assert page.locator(".in-full p").all_text_contents() == [line for (line,) in whole] != []


def test_figures_hold_names_as_text(report):
    [figure] = report.parent.glob("figures/anchor_audit-*.svg")
    elements = list(ElementTree.parse(figure).iter())
    assert any((element.text or "").startswith("=1+1 ![i](/fetched.png)") for element in elements)
    assert {element.tag.rpartition("}")[2] for element in elements} <= {
        "svg",
        "g",
        "path",
        "line",
        "text",
        "rect",
    }


def test_tables_hold_the_warehouses_numbers_and_no_formula(report):
    with (report.parent / "tables" / "effects_by_generator.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    estimates = sorted(row[0] for row in query(report.parents[1], "select estimate from effects"))
    assert sorted(float(row["estimate"]) for row in rows) == estimates and estimates[0] < 0
    assert {row["dataset"] for row in rows} == {f"'{MARKUP} codes"}
    latex = (report.parent / "tables" / "effects_by_generator.tex").read_text()
    # A wide table comes in parts, of which one has the intervals.
    with_intervals = [line for line in latex.splitlines() if "] &" in line]
    assert len(with_intervals) == value(report.parents[1], "select count(*) from effects")
    assert all(r"\textbackslash{}x\{\_\} codes" in line for line in with_intervals)


def test_results_of_an_earlier_version_are_refused_with_the_remedy(planted_study, tmp_path):
    republish(planted_study, tmp_path, lambda connection: connection.execute("drop table thresholds"))
    with pytest.raises(InputError, match="`asch run` renews them, with no new model call"):
        write_report(tmp_path)


def test_a_new_report_drops_its_old_files_and_keeps_the_users(planted_study, tmp_path):
    figures = republish(planted_study, tmp_path, empty_every_table) / "report" / "figures"
    figures.mkdir(parents=True)
    for name in ("asymmetry-1-latent.svg", "asymmetry-edited.svg"):
        (figures / name).touch()
    assert "Methods" in write_report(tmp_path).read_text()
    assert [path.name for path in figures.iterdir()] == ["asymmetry-edited.svg"]
