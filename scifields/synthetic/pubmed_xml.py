"""Write a synthetic corpus as PubMed does, so that it goes through the real reader."""

from pathlib import Path

import polars as pl
from isal import igzip

from scifields.parallel import threaded_map
from scifields.synthetic.generator import Block, blocks_of, generate
from scifields.synthetic.pools import Science

OPENING = (
    '<?xml version="1.0" encoding="UTF-8"?>\n<!-- Synthetic records. -->\n<PubmedArticleSet>\n'
)
CLOSING = "</PubmedArticleSet>\n"
# The lexicon has no character that XML would have to escape.
RECORD = (
    '<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM"><PMID Version="1">{}</PMID>'
    '<Article PubModel="Print"><Journal><JournalIssue CitedMedium="Print"><PubDate><Year>{}</Year>'
    "</PubDate></JournalIssue><Title>Journal of Synthetic Science</Title></Journal>"
    "<ArticleTitle>{}</ArticleTitle><Pagination><MedlinePgn>1-10</MedlinePgn></Pagination>{}"
    '<Language>eng</Language><PublicationTypeList><PublicationType UI="{}">{}</PublicationType>'
    "</PublicationTypeList></Article><MedlineJournalInfo><MedlineTA>J Synth Sci</MedlineTA>"
    "</MedlineJournalInfo>{}</MedlineCitation><PubmedData>"
    "<PublicationStatus>ppublish</PublicationStatus><ArticleIdList>"
    '<ArticleId IdType="pubmed">{}</ArticleId><ArticleId IdType="doi">10.5555/synthetic.{}'
    "</ArticleId></ArticleIdList>{}</PubmedData></PubmedArticle>\n"
)
TYPE_UIS = {"Journal Article": "D016428", "Review": "D016454", "Editorial": "D016421"}
ABSTRACT = "<Abstract><AbstractText>{}</AbstractText></Abstract>"
HEADING = (
    '<MeshHeading><DescriptorName UI="{}" MajorTopicYN="{}">{}</DescriptorName>{}</MeshHeading>'
)
SUBHEADING = '<QualifierName UI="Q000000" MajorTopicYN="N">{}</QualifierName>'
REFERENCE = (
    "<Reference><Citation>A synthetic work.</Citation><ArticleIdList>"
    '<ArticleId IdType="pubmed">{}</ArticleId></ArticleIdList></Reference>'
)


def write_synthetic_corpus(path: Path, publications: int, seed: int = 0, threads: int = 1) -> None:
    """Write gzipped PubMed XML."""
    science = Science(publications, seed)

    def packed(text: str) -> bytes:
        return igzip.compress(text.encode(), mtime=0)

    def packed_block(block: range) -> bytes:
        return packed(_records(generate(science, block)))

    # Gzip members that follow each other read as one.
    with path.open("wb") as stream:
        stream.write(packed(OPENING))
        stream.writelines(threaded_map(packed_block, blocks_of(science), threads))
        stream.write(packed(CLOSING))


def _records(block: Block) -> str:
    major = pl.when("major").then(pl.lit("Y")).otherwise(pl.lit("N"))
    heading = pl.format(HEADING, "ui", major, "name", _optional(SUBHEADING, "subheading"))
    headings = block.headings.group_by("pmid").agg(headings=heading.str.join())
    references = block.references.group_by("pmid").agg(
        cited=pl.format(REFERENCE, "cited").str.join()
    )
    record = pl.format(
        RECORD,
        *("pmid", "year", "title", _optional(ABSTRACT, "abstract")),
        *(pl.col("type").replace_strict(TYPE_UIS), "type"),
        *(_optional("<MeshHeadingList>{}</MeshHeadingList>", "headings"), "pmid", "pmid"),
        _optional("<ReferenceList>{}</ReferenceList>", "cited"),
    )
    table = block.publications.join(headings, "pmid", "left").join(references, "pmid", "left")
    return table.sort("pmid").select(record.str.join()).item()


def _optional(template: str, column: str) -> pl.Expr:
    return pl.format(template, column).fill_null("")
