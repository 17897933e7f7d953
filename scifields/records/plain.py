"""Users' own tables: of publications, and of citations."""

from collections.abc import Iterator, Mapping

import polars as pl

from scifields.errors import UserError
from scifields.records.cleaning import (
    clean_abstract,
    clean_count,
    clean_doi,
    clean_list,
    clean_number,
    clean_text,
    clean_year,
    document_type,
)
from scifields.records.files import File
from scifields.records.schema import Batch, listed
from scifields.records.tables import ROW, Header, find_header, pick, read_table

COLUMNS = {
    "table": "id",
    **{name: name for name in ("title", "abstract", "year", "type", "doi", "pmid", "citations")},
    **{
        name: name
        for name in ("references", "keywords", "first_author", "journal", "volume", "page")
    },
}
# How R, Excel, pandas and databases write a missing value. A country code NA is not among these.
MISSING = ["na", "n/a", "#n/a", "nan", "null", "none", "\\n", "-", "–", "—"]
# A semicolon in a DOI stands between "co" and "2-".
REFERENCE = r"(?i)(?:co;2-|[^;])+"


def header_of(file: File) -> Header | None:
    def is_map(names: set[str]) -> bool:
        """VOSviewer's, which often lies beside the exports."""
        return {"label", "x", "y"} <= names or {"label", "cluster", "weight_publications"} <= names

    return find_header(
        file, lambda names: "id" in names and len(names - {""}) > 1 and not is_map(names)
    )


def read_rows(file: File, header: Header) -> Iterator[Batch]:
    for rows in read_table(file, header):
        # A spreadsheet's row of sums is no publication. Emptied, it is listed as dropped.
        is_total = pl.col("id").str.contains(r"(?i)^(?:grand )?(?:total|sum)s?:?$").fill_null(False)
        table = rows.with_columns(pl.when(~is_total).then(pl.exclude(ROW)).name.keep())
        cell = pl.exclude("record", ROW, "table")
        fields = pick(table, COLUMNS).with_columns(_given(cell), _as_id(pl.col("table")))
        typed = {
            "year": (clean_year, "a year of four digits"),
            "citations": (clean_count, "a whole number of 0 or more"),
            "pmid": (lambda text: pl.coalesce(clean_number(text), clean_count(text)), "a PMID"),
            "doi": (clean_doi, "a DOI"),
        }
        for name, (clean, expected) in typed.items():
            refuse_unread(file, fields.drop_nulls(name), {name: clean(pl.col(name))}, expected)
        records = fields.with_columns(
            *(clean(pl.col(name)).alias(name) for name, (clean, _) in typed.items()),
            abstract=clean_abstract(pl.col("abstract")),
            type=document_type(pl.col("type"), otherwise=pl.col("type").str.to_lowercase()),
            keywords=clean_list(_as_list(pl.col("keywords"))),
        )
        # Commas can stand in other ids, but not in numbers.
        listing = _as_list(pl.col("references"))
        listing = (
            pl.when(listing.str.contains(r"^[0-9, ]+$"))
            .then(listing.str.replace_all("[, ]+", ";"))
            .otherwise(listing)
        )
        names = listed(fields, name=listing.str.extract_all(REFERENCE))
        references = names.with_columns(_as_id(_given(clean_text(pl.col("name"))))).drop_nulls()
        yield Batch.of(records=records, references=references, attributes=_attributes(table))


def links_header_of(file: File) -> Header | None:
    return find_header(file, lambda names: {"citing", "cited"} <= names)


def read_links(file: File, header: Header) -> Iterator[Batch]:
    for table in read_table(file, header):
        # A row with one end only says that a publication has no link.
        ends = table.select(_as_id(_given(pl.col("citing", "cited"))).name.suffix("_name"))
        yield Batch.of(links=ends.drop_nulls())


def _given(cell: pl.Expr) -> pl.Expr:
    return pl.when(~cell.str.to_lowercase().is_in(MISSING)).then(cell)


def _as_id(cell: pl.Expr) -> pl.Expr:
    """pandas writes whole numbers with a decimal point once one is missing."""
    return cell.str.replace(r"^([0-9]+)\.0$", "${1}")


def _as_list(cell: pl.Expr) -> pl.Expr:
    """With semicolons, also where pandas wrote a Python list."""
    is_python = cell.str.contains(r"""^\[(?:['"].*['"]|[0-9., ]*)\]$""")
    comma = pl.when(cell.str.contains(r"""^\[['"]""")).then(
        cell.str.replace_all(r"""['"], ?['"]""", ";")
    )
    items = comma.otherwise(cell.str.replace_all(",", ";")).str.strip_chars("[]'\"")
    return pl.when(is_python).then(items).otherwise(cell)


def refuse_unread(
    file: File, table: pl.DataFrame, values: Mapping[str, pl.Expr], expected: str
) -> None:
    """Stop at the first cell of these columns from which no value could be read."""
    for column, value in values.items():
        for row, cell in table.filter(value.is_null()).select(ROW, column).head(1).iter_rows():
            found = "empty" if cell is None else repr(cell[:60])
            raise UserError(
                f"{file}, row {row}: {column} is {found}, but must be {expected}. Correct it."
            )


def _attributes(table: pl.DataFrame) -> pl.DataFrame:
    """The items in the user's own columns, such as field or country."""
    ours = {name.replace("_", "") for name in (ROW, *COLUMNS.values())}
    own = table.drop(name for name in table.columns if name.replace("_", "") in ours)
    numbered = own.with_row_index(ROW, offset=1) if own.width else table.select(ROW).clear()
    cells = numbered.unpivot(index=ROW, variable_name="#column", value_name="#value")
    return cells.select(
        record=ROW, column="#column", value=clean_list(_as_list(pl.col("#value").cast(pl.String)))
    ).explode("value", empty_as_null=False, keep_nulls=False)
