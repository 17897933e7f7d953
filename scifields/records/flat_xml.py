"""Flatten XML records into lines with a stylesheet, so that no Python runs for each element."""

import re
from collections.abc import Sequence
from pathlib import Path

import polars as pl
from lxml import etree

from scifields.errors import UserError
from scifields.records.files import Chunk, File

# Stands for a break between paragraphs, since a line break would end the line.
PARAGRAPH = "\u2029"


def parse_records(file: File, chunk: Chunk, root: str) -> etree._Element:
    """Parse a chunk without what stands around its records, such as the element `root`.

    That joins concatenated files, and leaves no DTD to fetch and no entity to expand.
    """
    xml = chunk.text
    if chunk.is_last or not chunk.lines_before or "<?xml" in xml or f"</{root}>" in xml:
        wrapping = rf"<\?xml[^>]*>|<!DOCTYPE[^>]*>|</?{root}\b[^>]*>"
        xml = re.sub(wrapping, lambda markup: "\n" * markup[0].count("\n"), xml)
    try:
        return etree.fromstring(f"<set>{xml}</set>".encode(), etree.XMLParser(collect_ids=False))
    except etree.XMLSyntaxError as error:
        if chunk.is_last:
            raise file.cut_short(chunk.lines_before + chunk.text.count("\n") + 1) from error
        cause = re.sub(r",? line \d+(, column \d+)?", "", " ".join(error.msg.split()))
        raise UserError(
            f"{file}, line {chunk.lines_before + error.position[0]}: the XML is damaged "
            f"({cause}). Download it again."
        ) from error


def flatten(records: etree._Element, stylesheet: Path, cells: Sequence[str]) -> pl.DataFrame:
    """The stylesheet's tab-separated lines. `cells` names those of the widest kind of line."""
    text = str(etree.XSLT(etree.parse(stylesheet))(records))
    header = "\t".join(cells)
    return pl.read_csv(
        f"{header}\n{text}".encode(), separator="\t", quote_char=None, infer_schema=False
    )
