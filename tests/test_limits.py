"""Past a stated limit, a file is refused quickly and in little memory."""

import gzip
import io
import json
import subprocess
import sys
import zipfile

import pytest
import xlsxwriter

from tests.support import ROOT, article, corpus_of, pubmed, work, wos_fields, wos_text, written

MIB, DEPTH, PAST_STACK = 2**20, 200_000, 10_000_000
# The limit on data counts the threads' stacks too. Reading any of these files whole passes it.
READ_UNDER_CAPS = """
import resource, sys
from pathlib import Path
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from scifields import UserError
from scifields.records.store import store_records
try:
    store_records([sys.argv[1]], Path(sys.argv[2]))
except UserError as error:
    print(error)
"""
JSON = json.dumps(work(1))
OPENINGS = {
    "PubMed XML": pubmed(article(1)).partition("A title")[0],
    "MEDLINE text": "PMID- 1\nTI  - ",
    "Web of Science text": wos_text(wos_fields(1)).partition("Record")[0],
    "table": "id,title\n1,",
    "JSON Lines": f'{JSON}\n{{"title": "',
    "JSON array": f'[{JSON}, {{"title": "',
}


def refusal(file):
    arguments = [sys.executable, "-c", READ_UNDER_CAPS, file, file.with_name("records")]
    run = subprocess.run(arguments, capture_output=True, text=True, cwd=ROOT, check=False)
    assert (run.returncode, run.stderr) == (0, "")
    assert run.stdout.startswith(str(file))
    return run.stdout


@pytest.mark.parametrize("opening", OPENINGS.values(), ids=OPENINGS)
def test_a_record_without_end(tmp_path, opening):
    (file,) = written(tmp_path, opening + "word " * 14 * MIB)
    with file.open("ab") as sparse:
        sparse.truncate(4096 * MIB)
    assert "runs past 67,108,864 characters" in refusal(file)


@pytest.mark.parametrize("name", ["PubMed XML", "table", "JSON array"])
def test_gzip_that_unpacks_to_gigabytes(tmp_path, name):
    filler = {"table": " " * 999 + "\n", "PubMed XML": article(1), "JSON array": f"{JSON},"}[name]
    opening = OPENINGS[name].replace('{"title": "', "").partition("<PubmedArticle>")[0]
    block = gzip.compress((filler.ljust(2**14) * 2**10).encode())
    (file,) = written(tmp_path, gzip.compress(opening.encode()) + block * 256)
    assert "more than 100 times its size" in refusal(file)


@pytest.mark.parametrize("member", ["records.csv", "xl/workbook.xml"])
def test_an_archive_or_workbook_that_unpacks_too_far(tmp_path, member):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(member, "id,title\n" + "\n" * 40 * MIB)
    assert "more than 100 times its size" in refusal(*written(tmp_path, packed.getvalue()))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (pubmed(article(1, title="<i>" * DEPTH + "</i>" * DEPTH)), "depth"),
        (f'{JSON}\n{{"x": {"[" * PAST_STACK}{"]" * PAST_STACK}}}', "nested"),
        (f'[{JSON}, {{"x": {"[" * DEPTH}{"]" * DEPTH}}}]', "nested"),
    ],
    ids=["XML", "JSON Lines", "JSON array"],
)
def test_nesting_without_end(tmp_path, text, message):
    assert message in refusal(*written(tmp_path, text))


@pytest.mark.parametrize("stray", ["x", None])
def test_a_value_in_the_last_cell_of_a_sheet_but_not_a_mere_format(tmp_path, stray):
    with xlsxwriter.Workbook(file := tmp_path / "in.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column("A1", ["id", "p1"])
        sheet.write_column("B1", ["title", "Orchids"])
        sheet.write("XFD1048576", stray, workbook.add_format({"bold": True}))
    if stray:
        assert "as far as column XFD and row 1,048,576" in refusal(file)
    else:
        assert len(corpus_of(tmp_path, files=[file]).publications) == 1
