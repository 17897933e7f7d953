"""PubMed XML: baseline, update and efetch files."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import polars as pl
from lxml import etree

from scifields.errors import UserError
from scifields.parallel import threaded_map
from scifields.records.files import open_text
from scifields.records.schema import Batch, clean_doi, clean_number, clean_text

STYLESHEET = Path(__file__).with_suffix(".xsl")
CHUNK_SIZE = 2**22
LARGEST_RECORD = 2**26  # characters; a paper with 5,000 authors takes about 2 million
RECORD_ENDS = ("</PubmedArticle>", "</PubmedBookArticle>")
# All that stands around the records. Taking it out joins concatenated files, and
# leaves no DTD to fetch and no entity to expand.
WRAPPING = re.compile(r"<\?xml[^>]*>|<!DOCTYPE[^>]*>|</?Pubmed(?:Book)?ArticleSet[^>]*>")
CLOSED = re.compile(r"</Pubmed(?:Book)?ArticleSet\s*>|<PubmedArticleSet\s*/>")

RECORD_CELLS = (
    *("kind", "pmid", "version", "status", "indexing", "doi", "location"),
    *("date", "title", "types", "abstract"),
)
# Editorials and notices are a "Journal Article" too, so the first match holds.
TYPES = {
    "retraction": "Retraction of Publication|Retraction Notice|Expression of Concern",
    "erratum": "Published Erratum",
    "preprint": "Preprint",
    "editorial": "Editorial|Comment|Introductory Journal Article",
    "letter": "Letter",
    "other": "News|Newspaper Article|Interview|Congress|Congresses|Overall|Bibliography|Directory",
    "review": "Review|Systematic Review|Scoping Review",
    "article": "Journal Article|Case Reports|Comparative Study|Clinical Trial",
}


class Chunk(NamedTuple):
    """Whole records, cut out of a file so that threads can parse them apart."""

    xml: str
    lines_before: int


def recognise(head: str) -> bool:
    return head.startswith("<") and re.search(r"<Pubmed(?:Book)?Article", head) is not None


def read(path: Path, threads: int = 1) -> Iterator[Batch]:
    return threaded_map(partial(_parse, path), _chunks(path), threads)


def _chunks(path: Path) -> Iterator[Chunk]:
    rest, lines = "", 0
    with open_text(path) as stream:
        while block := stream.read(CHUNK_SIZE):
            text = rest + block
            end = _end_of_last_record(text)
            if end:
                yield Chunk(text[:end], lines)
                lines += text.count("\n", 0, end)
            rest = text[end:]
            if len(rest) > LARGEST_RECORD:
                raise UserError(
                    f"{path}, line {lines + 1}: a record runs past {LARGEST_RECORD:,} characters, "
                    "so the file is damaged. Download it again."
                )
    if not CLOSED.search(rest) or rest.rfind("<PubmedArticle>") > rest.rfind("ArticleSet"):
        raise UserError(
            f"{path} stops at line {lines + rest.count(chr(10)) + 1} before its XML is complete, "
            "so the download was cut short. Download it again."
        )
    yield Chunk(rest, lines)


def _end_of_last_record(text: str) -> int:
    end = 0
    for tag in RECORD_ENDS:
        if (start := text.rfind(tag, end)) >= 0:
            end = start + len(tag)
    return end


def _parse(path: Path, chunk: Chunk) -> Batch:
    xml = chunk.xml
    if "ArticleSet" in xml:
        xml = WRAPPING.sub(lambda markup: "\n" * markup[0].count("\n"), xml)
    try:
        tree = etree.fromstring(f"<set>{xml}</set>".encode(), etree.XMLParser(collect_ids=False))
    except etree.XMLSyntaxError as error:
        cause = re.sub(r",? line \d+(, column \d+)?", "", error.msg)
        raise UserError(
            f"{path}, line {chunk.lines_before + error.position[0]}: the XML is damaged "
            f"({cause}). Download it again."
        ) from error
    if (fault := next(tree.iterchildren("ERROR", "eFetchResult"), None)) is not None:
        raise UserError(
            f"{path}, line {chunk.lines_before + (fault.sourceline or 1)}: PubMed sent an error "
            "in place of some records. Download it again."
        )
    flatten = etree.XSLT(etree.parse(STYLESHEET))
    lines = pl.read_csv(
        # The header gives the width of the widest line.
        "\t".join(RECORD_CELLS).encode() + b"\n" + str(flatten(tree)).encode(),
        separator="\t",
        quote_char=None,
        infer_schema=False,
    )
    return _tables(lines)


def _tables(lines: pl.DataFrame) -> Batch:
    kind = pl.col("kind")
    is_record = kind.is_in(["PubmedArticle", "PubmedBookArticle", "DeleteCitation"])
    lines = lines.with_columns(record=is_record.cum_sum())
    records = lines.filter(is_record).with_columns(
        deleted=kind == "DeleteCitation",
        pmid=clean_number(pl.col("pmid")),
        version=pl.col("version").cast(pl.Int64, strict=False).fill_null(1),
        doi=pl.coalesce(clean_doi(pl.col("doi")), clean_doi(pl.col("location"))),
        title=clean_text(pl.col("title")).replace("[Not Available].", None),
        abstract=clean_text(pl.col("abstract").str.replace_all("\u2029", "\n\n", literal=True)),
        year=pl.col("date").str.extract(r"[12][0-9]{3}", 0),
        type=pl.when(kind == "PubmedBookArticle").then(pl.lit("book")).otherwise(_type()),
        medline=pl.col("status").eq_missing("MEDLINE"),
        machine_indexed=pl.col("indexing").is_in(["Automated", "Curated"]).fill_null(False),
    )
    references = lines.filter(kind == "Reference").select(
        "record", pmid=clean_number(pl.nth(1)), doi=clean_doi(pl.nth(2))
    )
    is_descriptor = kind == "DescriptorName"
    headings = lines.filter(is_descriptor | (kind == "QualifierName")).select(
        "record",
        descriptor=pl.when(is_descriptor).then(pl.nth(1).fill_null(pl.nth(3))).forward_fill(),
        name=pl.when(is_descriptor).then(pl.nth(3)).forward_fill(),
        subheading=pl.when(~is_descriptor).then(pl.nth(3)),
        major=pl.nth(2).eq_missing("Y"),
    )
    return Batch.of(records, references, headings)


def _type() -> pl.Expr:
    matches = (
        pl.when(pl.col("types").str.contains(rf"\|(?:{names})\|")).then(pl.lit(type_))
        for type_, names in TYPES.items()
    )
    return pl.coalesce(*matches, pl.lit("other"))
