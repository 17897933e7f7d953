"""Whatever befalls a file, each reader gives records or one clear message."""

import gzip
import io
import json
import zipfile

import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from scifields import UserError
from scifields.records.store import scan, store_records
from tests.support import (
    article,
    corpus_of,
    json_lines,
    pubmed,
    scopus_csv,
    work,
    wos_fields,
    wos_text,
    written,
)

NUMBERS = [1, 2, 3, 4]
CITED = "Smith J, 2015, NATURE, V1, P{}, DOI 10.1000/{}"
MARKS = [b'"', b",", b"\t", b"\n", b"\r", b"<", b"&", b"{", b"]", b"-", b"\0", b"\xff", b"9" * 30]


def table(numbers):
    rows = [(f"p{n}", f"Title, {n}", 2000 + n, n, f"p{n - 1}; x", "A; B") for n in numbers]
    columns = ["id", "title", "year", "citations", "references", "unit"]
    return pl.DataFrame(rows, columns, orient="row")


def saved(write):
    write(file := io.BytesIO())
    return file.getvalue()


def zipped(text):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("records.csv", text)
    return file.getvalue()


def lines(header, row, numbers):
    return header + "".join(row.format(n=n, before=n - 1 or 9) for n in numbers)


def works(numbers):
    index = {"An": [0], "abstract": [1]}
    return [
        work(n, n, [n + 1], abstract_inverted_index=index, publication_year=2001) for n in numbers
    ]


# Each gives a file of the records with these numbers.
SAMPLES = {
    "PubMed XML": lambda some: pubmed(*(article(n, references=[n + 1]) for n in some)),
    "MEDLINE text": lambda some: lines(
        "",
        "PMID- {n}\nDP  - 2001 Jan\nTI  - Title\n      {n}\nMH  - *Mice/blood\nSO  - J.\n\n",
        some,
    ),
    "Web of Science text": lambda some: wos_text(
        *(wos_fields(n, CR=[CITED.format(n, n)], TC="3", DA="2020-01-01") for n in some)
    ),
    "Web of Science table": lambda some: lines(
        "PT\tTI\tPY\tCR\tUT\n",
        "J\tTitle {n}\t2001\tA B, 1999, J, V1, P{before}\tWOS:{n:015}\n",
        some,
    ),
    "Web of Science XML": lambda some: (
        lines(
            "<records>",
            '<REC><UID>WOS:{n:015}</UID><static_data><summary><pub_info pubyear="2001"/><titles>'
            '<title type="item">Title {n}</title></titles></summary></static_data></REC>\n',
            some,
        )
        + "</records>"
    ),
    "Scopus CSV": lambda some: scopus_csv(
        *((n, {"References": f"Lee K., Work {n}, (2001) Nature, 1, pp. 2-3"}) for n in some)
    ),
    "OpenAlex JSON Lines": lambda some: json_lines(*works(some)),
    "OpenAlex page": lambda some: json.dumps({"results": works(some)}, indent=1),
    "OpenAlex CSV": lambda some: lines(
        "id,display_name,publication_year,referenced_works\n",
        "https://openalex.org/W{n},Title {n},2001,https://openalex.org/W{before}\n",
        some,
    ),
    "iCite metadata": lambda some: lines(
        "pmid,title,year,cited_by,references\n", "{n},Title {n},2001,7 8,{before}\n", some
    ),
    "table": lambda some: table(some).write_csv(),
    "Excel": lambda some: saved(table(some).write_excel),
    "Parquet": lambda some: saved(table(some).write_parquet),
    "gzip": lambda some: gzip.compress(table(some).write_csv().encode()),
    "zip": lambda some: zipped(table(some).write_csv()),
}
LINKS = {
    "iCite citations": lambda some: lines("citing,referenced\n", "{n},{before}\n", some),
    "table of citations": lambda some: lines("citing,cited\n", "p{n},p{before}\n", some),
}


def examples(count):
    return settings(max_examples=count, suppress_health_check=[HealthCheck.function_scoped_fixture])


@st.composite
def garbled(draw, content):
    """Cut short, or with a stretch lost, doubled, moved or overwritten."""
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.randoms(use_true_random=True)).randrange(len(content) + 1)
        stop = start + draw(st.sampled_from([0, 1, 5, 60, len(content)]))
        before, stretch, after = content[:start], content[start:stop], content[stop:]
        middles = [after, 2 * stretch + after, after + stretch]
        content = before + draw(st.sampled_from(middles + [mark + after for mark in MARKS]))
    return content


@pytest.mark.parametrize("name", SAMPLES | LINKS)
@examples(25)
@given(st.data())
def test_a_garbled_file_is_read_or_refused_by_name(tmp_path, name, chosen):
    content = (SAMPLES | LINKS)[name](NUMBERS)
    content = content.encode() if isinstance(content, str) else content
    (file,) = written(tmp_path, chosen.draw(garbled(content)))
    try:
        store_records([file], folder := file.with_name("records"), named=[file])
    except UserError as error:
        assert str(file) in str(error) and "\n" not in str(error)
    else:
        files, records = (scan([folder], table).collect() for table in ("files", "records"))
        assert files["records"].sum() == len(records)


@pytest.mark.parametrize("name", SAMPLES)
@examples(3)
@given(st.permutations(NUMBERS))
def test_the_order_of_records_changes_nothing(tmp_path, name, order):
    expected, found = (corpus_of(tmp_path, SAMPLES[name](some)) for some in (NUMBERS, order))
    assert len(found.publications) == len(NUMBERS)
    assert found.publications.equals(expected.publications)
    assert found.links == expected.links
