"""The report in a browser."""

import json
import re
import shutil

import polars as pl
import pytest
from playwright.sync_api import expect, sync_playwright

from scifields.report.explorer import shown_fields, shown_publications
from tests.support import settings, succeed, topical_table

HOSTILE = ['</script><img src=x onerror="alert(1)"> glacier', "=HYPERLINK(1) <!-- glacier"]
LABEL = '<a href="x">Ice</a> & %{x}'
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder, records = tmp_path_factory.mktemp("report"), topical_table(240)
    records.with_columns(records["title"].scatter([0, 12], HOSTILE)).write_csv(folder / "in.csv")
    succeed("fields", "in.csv", *settings(fields__counts=[4, 12]), cwd=folder)
    field = pl.read_csv(folder / "results/fields/assignments.csv")["level_1"][0]
    pl.DataFrame({"field": [field], "label": [LABEL]}).write_csv(folder / "edits.csv")
    options = settings(fields__counts=[4, 12], fields__edits="edits.csv")
    succeed("fields", "in.csv", *options, cwd=folder)
    return folder / "results"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def page(browser, results):
    """Fails the test on any error, dialog or request."""
    page, faults, address = browser.new_page(), [], (results / "report.html").as_uri()
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url == address or faults.append(request.url))
    for event in ("pageerror", "dialog"):
        page.on(event, lambda fault: faults.append(fault))
    page.goto(address)
    yield page
    page.close()
    assert faults == []


def test_it_opens_with_the_findings_and_marks_the_last_year(page):
    expect(page.locator("#findings")).to_contain_text("240 publications fall into 4 main fields")
    expect(page.locator("#incomplete")).to_contain_text("from 2020")
    assert page.locator("#growth pattern").count() > 0
    expect(page.locator("#paragraph")).to_contain_text(re.compile("seed 0.*12 and 4 fields"))
    expect(page.locator("#input")).to_contain_text("with an abstract")


def test_the_map_drills_down_to_publications_and_back(page):
    for size in (60, 20):
        page.locator("#map .slice", has_text="Orc").last.click()
        expect(page.locator("#facts")).to_contain_text(f"{size} publications")
    first = page.locator("#publications a").first
    expect(first).to_have_attribute("href", re.compile(r"^https://doi.org/10.5555/\d+$"))
    expect(first).to_contain_text("orchid")
    page.click("#more")
    expect(page.locator("#publications li")).to_have_count(20)
    page.go_back()
    expect(page.locator("#facts")).to_contain_text("60 publications")


def test_search_and_drilling_down_work_by_keyboard(page):
    while page.evaluate("document.activeElement.id") != "search":
        page.keyboard.press("Tab")
    page.keyboard.type("QUÁSAR")
    expect(page.locator("#result-count")).to_contain_text("60 publications")
    for size in (60, 20):
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(page.locator("#facts")).to_contain_text(f"{size} publications")
    expect(page.locator("#trail")).to_contain_text("Quasar")


def test_users_text_stays_text_in_the_page_and_the_tables(page, results):
    for title in HOSTILE:
        page.fill("#search", title)
        expect(page.locator("#found-publications a")).to_have_text([title])
    expect(page.locator("#children")).to_contain_text(LABEL)
    assert "".join(LABEL.split()) in "".join(page.text_content("#map").split())
    expect(page.locator("#map a, #explore img")).to_have_count(0)
    titles = set(pl.read_csv(results / "fields/assignments.csv")["title"])
    assert {HOSTILE[0], f"'{HOSTILE[1]}"} < titles


def test_it_fits_a_narrow_screen(page):
    page.set_viewport_size({"width": 340, "height": 700})
    page.reload()
    page.locator("#children button").first.click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_in_little_room_each_field_keeps_its_most_cited(results):
    folder = results / "work/fields/for_report"
    fields = shown_fields(folder)
    rows, everything = (shown_publications(folder, fields, room) for room in (4_000, 10**6))
    assert len(json.dumps(rows, separators=(",", ":"))) <= 4_000
    assert len(rows) < len(everything) == 240

    def most_cited(rows):
        return {place: count for place, *_, count in sorted(rows, key=lambda row: row[-1])}

    assert most_cited(rows) == most_cited(everything)
