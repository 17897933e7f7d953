"""Plain tables and iCite's, and the ways in which people save a table."""

import gzip
import io
import zipfile

import polars as pl
import pytest
import xlsxwriter

from scifields.errors import UserError
from scifields.records import files
from tests.support import article, corpus_of, pubmed, written

TABLE = pl.DataFrame(
    {
        "id": ["007", "b"],
        "title": ['Größe, "so; called"', "Two\nlines"],
        "year": [2020, None],
        "type": ["Article", "dataset"],
        "citations": [1600, 0],
        "references": ["b; x", None],
        "keywords": ["maps;models", None],
        "country": ["NL; NA", "SE"],
    }
)
CSV = TABLE.write_csv()


def saved(write):
    stream = io.BytesIO()
    write(stream)
    return stream.getvalue()


def zipped(**members):
    def write(stream):
        with zipfile.ZipFile(stream, "w") as archive:
            for name, content in members.items():
                archive.writestr(name, content)

    return saved(write)


def workbook(stream):
    with xlsxwriter.Workbook(stream) as book:
        book.add_worksheet("Notes").write(0, 0, "Made on Monday")
        TABLE.write_excel(book, "Data", position="B3")


def test_a_plain_table_keeps_its_ids_and_its_own_columns(tmp_path):
    corpus = corpus_of(tmp_path, CSV)
    assert corpus.publications.select(
        "id", "title", "year", "type", "citations", "keywords"
    ).rows() == [
        ("007", 'Größe, "so; called"', 2020, "article", 1600, ["maps", "models"]),
        ("b", "Two\nlines", None, "dataset", 0, None),
    ]
    assert corpus.links == [("007", "b"), ("007", "x")]
    assert corpus.attributes.rows() == [
        ("007", "country", "NA"),
        ("007", "country", "NL"),
        ("b", "country", "SE"),
    ]


FORMS = {
    "semicolons": TABLE.write_csv(separator=";"),
    "tabs": TABLE.write_csv(separator="\t"),
    "upper-case": TABLE.rename(str.upper).write_csv(),
    "bom": CSV.encode("utf-8-sig"),
    "utf-16": CSV.encode("utf-16"),
    "windows": CSV.replace("\n", "\r\n").encode("cp1252"),
    "empty-rows": "\n\n" + CSV.replace("\nb,", "\n,,,,,,,\n\nb,") + "\n",
    "title-row": "My publications, 2020\n\n" + CSV,
    "total-row": CSV + "Total,,,,1600,,,\n",
    "python-lists": CSV.replace("maps;models", """"['maps', 'models']\"""")
    .replace("b; x", """"['b', 'x']\"""")
    .replace(",0,,,", ",0,[],[],"),
    "excel-hint": "sep=;\n" + TABLE.write_csv(separator=";"),
    "spellings": CSV.replace("2020", "03/04/2020")
    .replace("1600", '"1,600"')
    .replace(",,dataset", ",NA,dataset"),
    "floats": TABLE.cast({"year": pl.Float64, "citations": pl.Float64}).write_csv(),
    "gzip": gzip.compress(CSV.encode()),
    "zip": zipped(
        **{
            "data/a": gzip.compress(CSV.encode()),
            "README.txt": "a,b\n1,2\n",
            "__MACOSX/._a": "\0",
            ".old/a.csv": "id,year\nz,2000\n",
            "out/corpus/dropped.csv": "",
            "out/study/funnel.csv": "",
        }
    ),
    "excel": saved(workbook),
    "parquet": saved(
        TABLE.with_columns(pl.col("keywords", "country").str.split(";")).write_parquet
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_however_a_table_is_saved_it_gives_the_clean_result(tmp_path, form):
    found, clean = corpus_of(tmp_path, FORMS[form]), corpus_of(tmp_path, CSV)
    assert found.publications.equals(clean.publications)
    assert (found.links, found.attributes.rows()) == (clean.links, clean.attributes.rows())


def test_a_quoted_cell_may_straddle_batches(tmp_path, monkeypatch):
    whole = corpus_of(tmp_path, CSV)
    monkeypatch.setattr(files, "CHUNK_SIZE", 1)
    assert corpus_of(tmp_path, CSV).publications.equals(whole.publications)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,citations\na,1\n\nb,-3\n", "row 4: citations is '-3'"),
        ("id,citations\na,many\n", "row 2: citations is 'many'"),
        ("id,citations\na,1.000\n", "row 2: citations is '1.000'"),
        ("id,year\na,01/02/03\n", "row 2: year is '01/02/03'"),
        ("id,title\na,One, two\n", "line 2: the row has more cells"),
        ('id,title\na,"One\nb,Two\n', "line 2: a quote is never closed"),
        ("id,title\na,One\na,Two\n", "record 2 have the same id 'a' but differ in title"),
        ("citing,referenced\n1,\n", "row 2: referenced is empty"),
        ('id\ttitle\na\t"Big data\nb\tThe 5" disk\n', "line 2: a quote is never closed"),
        ("id\tlabel\tx\ty\n1\ta\t0\t0\n", "no known format"),
        ("name,title\na,One\n", "no known format.*column id"),
        (FORMS["zip"][:-40], "cut short"),
        (FORMS["excel"][:-40], "cut short"),
        (FORMS["parquet"][:-40], "cut short"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_fault_is_named_with_its_place(tmp_path, content, message):
    with pytest.raises(UserError, match=f"file0.*{message}"):
        corpus_of(tmp_path, content)


def test_rows_and_tables_with_one_id_add_up(tmp_path):
    corpus = corpus_of(tmp_path, "id,title\na,One\n", "id,year,country\na,2020,NL\na,2020,SE\n")
    assert corpus.publications.select("id", "title", "year").rows() == [("a", "One", 2020)]
    assert corpus.attributes["value"].to_list() == ["NL", "SE"]


def test_a_table_joins_other_sources_by_their_ids(tmp_path):
    records = pubmed(article(1, doi="10.1000/a"), article(2), article(3, references=[1]))
    corpus = corpus_of(tmp_path, records, "id,pmid,unit\nhttps://doi.org/10.1000/A,,x\nmine,2,y\n")
    assert corpus.publications.select("id", "pmid").rows() == [
        ("https://doi.org/10.1000/A", "1"),
        ("mine", "2"),
        ("pmid:3", "3"),
    ]
    assert corpus.links == [("pmid:3", "https://doi.org/10.1000/A")]


def test_a_table_of_citations_adds_links_by_any_id(tmp_path):
    records = pubmed(article(1), article(2, doi="10.1000/b", references=[9]))
    corpus = corpus_of(tmp_path, records, "Citing;Cited\n1;10.1000/B\npmid:1;9\n8;2\n7;6\n")
    assert corpus.links == [
        ("pmid:1", "pmid:2"),
        ("pmid:1", "pmid:9"),
        ("pmid:2", "pmid:9"),
        ("pmid:8", "pmid:2"),
    ]


def test_icites_collection_gives_the_links_that_touch_the_corpus(tmp_path):
    collection = zipped(
        **{"open_citation_collection.csv": "citing,referenced\n1,2\n1,8\n9,2\n8,9\n"}
    )
    corpus = corpus_of(tmp_path, collection, pubmed(article(1), article(2)))
    assert corpus.links == [("pmid:1", "pmid:2"), ("pmid:1", "pmid:8"), ("pmid:9", "pmid:2")]
    assert "no references" not in corpus.account


def test_icites_metadata_gives_counts_references_and_citers(tmp_path):
    metadata = 'pmid,year,citation_count,cited_by,references\n1,1999,2,"8 9","2 7"\n2,2015,0,,\n'
    corpus = corpus_of(tmp_path, metadata, pubmed(article(1)))
    assert corpus.publications.select("id", "year", "citations").rows() == [
        ("pmid:1", 2015, 2),
        ("pmid:2", 2015, 0),
    ]
    assert corpus.links == [
        ("pmid:1", "pmid:2"),
        ("pmid:1", "pmid:7"),
        ("pmid:8", "pmid:1"),
        ("pmid:9", "pmid:1"),
    ]


@pytest.mark.parametrize(
    "listing",
    [
        "1\n10.1000/B\n404\n",
        "id,pmid,doi\n3,1,NA\n3,,10.1000/b\n3,404,\n",
        "Remove these\nPMID;DOI\n1;\n;10.1000/b\n404;\n",
    ],
)
def test_listed_records_are_excluded_but_can_still_be_cited(tmp_path, listing):
    records = pubmed(article(1), article(2, doi="10.1000/b"), article(3, references=[1]))
    corpus = corpus_of(tmp_path, records, exclude=written(tmp_path, listing)[0])
    assert (corpus.publications["id"].to_list(), corpus.links) == (
        ["pmid:3"],
        [("pmid:3", "pmid:1")],
    )
    assert corpus.dropped["reason"].to_list() == ["in the list to exclude"] * 2
    assert "404" in corpus.account


def test_a_table_that_only_resembles_an_export_keeps_its_ids(tmp_path):
    for columns in ("publication_year,cited_by_count", "article_title,source_title"):
        assert corpus_of(tmp_path, f"id,{columns}\n1,2015,3\n").publications["id"].item() == "1"


def test_numbers_and_gaps_as_r_and_pandas_write_them_link_as_meant(tmp_path):
    corpus = corpus_of(
        tmp_path, 'id,references\n1,"2, 3"\n2,3.0\n3,NA\n', "citing,cited\n3,1.0\n1,NA\n2,\n"
    )
    assert corpus.links == [("1", "2"), ("1", "3"), ("2", "3"), ("3", "1")]


def test_tables_that_name_a_work_by_different_ids_give_one_work(tmp_path):
    tables = "id,year\n10.1000/A,2015\n", "id,field\n10.1000/a,x\n", "id,unit\npmid:5,y\n"
    assert len(corpus_of(tmp_path, *tables, pubmed(article(5, doi="10.1000/a"))).publications) == 1


def test_accents_after_a_long_stretch_of_ascii_are_utf_8(tmp_path):
    rows = "".join(f"{number},A title about number {number}\n" for number in range(40_000))
    corpus = corpus_of(tmp_path, f"id,title\n{rows}z,Café “cell”\n")
    assert corpus.publications["title"][-1] == "Café “cell”"


def test_a_title_may_start_with_a_quotation(tmp_path):
    corpus = corpus_of(tmp_path, 'id\ttitle\na\t"Big" data\nb\tTwo\n')
    assert corpus.publications["title"].to_list() == ["Big data", "Two"]


def test_parquet_columns_that_have_no_text_are_passed_over(tmp_path):
    odd = TABLE.with_columns(raw=pl.lit(b"\xff"), took=pl.duration(days=1), nested=pl.struct("id"))
    assert corpus_of(tmp_path, saved(odd.write_parquet)).publications.equals(
        corpus_of(tmp_path, CSV).publications
    )


def test_a_parquet_column_of_another_programs_type_is_read_as_it_is_stored(tmp_path):
    marked = TABLE.with_columns(pl.col("title").ext.to(pl.Extension("other.text", pl.String)))
    assert corpus_of(tmp_path, saved(marked.write_parquet)).publications.equals(
        corpus_of(tmp_path, CSV).publications
    )
