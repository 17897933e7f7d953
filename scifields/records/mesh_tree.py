"""The MeSH tree, from NLM's descriptor XML, an mtrees file or a table."""

import re
from pathlib import Path

import polars as pl
from lxml import etree

from scifields.errors import UserError
from scifields.records.cleaning import clean_text
from scifields.records.files import File
from scifields.records.tables import find_header, pick, read_table

# A row for each place of a descriptor in the tree. An mtrees file gives names alone.
TREE = pl.Schema({"descriptor": pl.String, "name": pl.String, "number": pl.String})
TREE_NUMBER = r"[A-Z][0-9]{2}(?:\.[0-9]+)*"


def read_mesh_tree(path: Path) -> pl.DataFrame:
    file = File(path).contents()[0]
    head = file.head
    if file.is_empty:
        raise UserError(f"{path} is empty. Download it again.")
    if head.startswith("<") and "<DescriptorRecord" in head:
        table = _read_xml(file)
    elif header := find_header(file, {"ui", "tree_numbers"}.issubset):
        columns = {"descriptor": "ui", "name": "name", "number": "tree_numbers"}
        parts = (pick(rows, columns).select(TREE.names()) for rows in read_table(file, header))
        table = pl.concat([TREE.to_frame(), *parts])
    elif re.match(rf"(.*\n){{0,5}}.*;{TREE_NUMBER}\s*(\n|$)", head):
        table = _read_mtrees(file)
    else:
        raise UserError(
            f"{path} is no MeSH tree: it starts with {head[:40]!r}. Set mesh_tree to NLM's "
            "descYYYY.xml, an mtreesYYYY.bin, or a table with the columns ui and tree_numbers."
        )
    tree = (
        table.cast(TREE)
        .with_columns(pl.col("descriptor", "number").str.strip_chars().str.to_uppercase())
        .with_columns(pl.col("number").str.extract_all(TREE_NUMBER))
        .explode("number", empty_as_null=False)
        .drop_nulls("number")
    )
    if tree.is_empty():
        raise UserError(f"{path} holds no tree number, such as C01.150. Download it again.")
    return tree


def _read_xml(file: File) -> pl.DataFrame:
    parser = etree.XMLPullParser(tag="DescriptorRecord")
    rows = []
    try:
        with file.open_text() as stream:
            while block := stream.read(2**20):
                parser.feed(block)
                for _, record in parser.read_events():
                    numbers = " ".join(record.xpath("TreeNumberList/TreeNumber/text()"))
                    ui, name = map(record.findtext, ["DescriptorUI", "DescriptorName/String"])
                    rows.append((ui, name, numbers))
                    record.clear()
        parser.close()
    except etree.XMLSyntaxError as error:
        raise UserError(
            f"{file}, line {error.position[0]}: the XML is cut short or damaged. Download it again."
        ) from error
    return pl.DataFrame(rows, TREE, orient="row")


def _read_mtrees(file: File) -> pl.DataFrame:
    with file.open_text() as stream:
        lines = pl.Series(stream.read().splitlines())
    cells = lines.str.extract_groups(r"^\s*(?<name>.*?)\s*;(?<number>[^;]*)$").struct.unnest()
    return cells.select(descriptor=None, name=clean_text(pl.col("name")), number="number")
