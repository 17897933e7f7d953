"""Find the works that references without an id describe, by keys that both sides can spell."""

import polars as pl

from scifields.corpus.descriptions import author_parts, plain_number, squashed
from scifields.corpus.ids import UNIDENTIFIED, look_up

AMBIGUOUS = ""  # in place of an id
LONGEST_TITLE = 6  # parts between commas
DISTINCTIVE = 25  # letters from which a title alone tells a work
SOURCE_LETTERS = 15  # Web of Science cuts the titles of books at 20 characters, spaces included
VENUE = "conference|proceedings|journal|symposium|transactions|workshop|arxiv|lecturenotes"


def key(*parts: pl.Expr | str) -> pl.Expr:
    """Null if any part is."""
    return pl.concat_str(*parts, separator="|")


INITIAL = pl.col("initials").str.head(1)
PLACE = key("surname", "year", pl.col("volume").fill_null(""), "page")
# Many a Wang has a page 1 in a year, so the initial or the journal has to agree too.
BY_PAGE = key(PLACE, INITIAL), key(PLACE, pl.col("source").str.head(4), pl.lit(""))
BY_VOLUME = key("surname", INITIAL, "year", "source", pl.col("volume").fill_null(""))


def described_records(references: pl.DataFrame, records: pl.DataFrame) -> pl.Series:
    """The record that each reference describes; null if none does, and `AMBIGUOUS` if several."""
    described = (
        records.lazy()
        .select(
            "id",
            "year",
            **author_parts(pl.col("first_author")),
            volume=plain_number(pl.col("volume")),
            page=plain_number(pl.col("page")),
            number=plain_number(pl.col("article_number")),
            source=squashed(pl.col("journal_abbreviation")),
            title=squashed(pl.col("title")),
        )
        .collect()
    )
    paged = pl.concat([described, described.with_columns(page="number")])
    # A reference without a page fits a journal that numbers its articles. In any other
    # journal it is as likely to be another paper by the same author.
    by_volume = described.select(
        "id", "initials", is_unpaged=pl.col("page").is_null(), key=BY_VOLUME
    )
    # Most references share no author and year with any record, and need no key.
    near = references.with_row_index("reference").join(described, ["surname", "year"], "semi")
    its_initials, is_unpaged = (
        look_up(by_volume, "key", column, BY_VOLUME) for column in ("initials", "is_unpaged")
    )
    initials = pl.col("initials")
    same_author = initials.str.starts_with(its_initials) | its_initials.str.starts_with(initials)
    found = pl.coalesce(
        *(_only_record(paged.select("id", key=by_page), by_page) for by_page in BY_PAGE),
        pl.when(pl.col("page").is_null() & (is_unpaged & same_author).fill_null(True)).then(
            _only_record(by_volume, BY_VOLUME)
        ),
    )
    placed = pl.Series(dtype=pl.String).clear(len(references))
    placed.scatter(near["reference"], near.select(found).to_series())
    in_order = placed.replace(AMBIGUOUS, None), _by_title(references, described), placed
    return pl.select(pl.coalesce(in_order)).to_series()


def _only_record(keyed: pl.DataFrame, wanted: pl.Expr) -> pl.Expr:
    is_known = wanted.is_in(keyed["key"].drop_nulls().implode())
    return pl.when(is_known).then(look_up(keyed, "key", at=wanted).fill_null(AMBIGUOUS))


def _by_title(references: pl.DataFrame, records: pl.DataFrame) -> pl.Series:
    """Try each place at which the title could end."""
    parts = pl.col("title").str.split(",")
    titled = references.lazy().with_row_index("reference").drop_nulls("title")
    candidates = pl.concat(
        titled.filter(parts.list.len() >= length).select(
            "reference", "surname", "year", title=parts.list.head(length).list.join("")
        )
        for length in range(1, LONGEST_TITLE + 1)
    )
    years_apart = (pl.col("year") - pl.col("year_right")).abs()
    same_author = pl.col("surname") == pl.col("surname_right")
    is_distinctive = pl.col("title").str.len_chars() >= DISTINCTIVE
    # An article that is cited while it is only online can have the year before its issue's.
    fits = ((years_apart == 0) & (is_distinctive | same_author)) | (
        (years_apart == 1) & is_distinctive & same_author
    )
    doubt = years_apart * 2 + ~same_author.fill_null(False)
    best = (
        candidates.join(records.lazy().select("id", "title", "year", "surname"), on="title")
        .filter(fits)
        .filter(doubt == doubt.min().over("reference"))
        .collect()
    )
    rows = pl.int_range(len(references), dtype=pl.UInt32)
    return pl.select(_only_record(best.rename({"reference": "key"}), rows)).to_series()


def name_outside_works(references: pl.DataFrame) -> pl.Series:
    """Fill the column `cited`, so that references to one outside work have one id.

    A reference takes the id of the others that share a key with it, or gets a new one made of
    that key. If those others name several works, it is ambiguous and gets none.
    """
    first_part = pl.col("title").str.extract("^[^,]+", 0)
    # Scopus often loses a reference's authors, or its title, which leaves only the venue's name.
    stands_alone = (first_part.str.len_chars() >= DISTINCTIVE) & ~first_part.str.contains(VENUE)
    author = pl.when(stands_alone).then(pl.lit("")).otherwise("surname")
    year, volume, page = (
        pl.col(name).cast(pl.String).fill_null("") for name in ("year", "volume", "page")
    )
    source = pl.coalesce("source", first_part).str.head(SOURCE_LETTERS)
    by_title = key(author, year, first_part.str.head(80))
    # What passes for a title is a journal's or a book's if its references are to different places.
    pages = pl.col("page").drop_nulls()
    spread = pl.any_horizontal(pl.col("surname", "volume").drop_nulls().n_unique() > 1)
    is_venue = (spread & (pages.n_unique() > 1) & (2 * pages.n_unique() > pages.len())).over(
        by_title
    )
    keys = {
        "by_title": pl.when(~is_venue).then(by_title),
        "by_page": key("surname", INITIAL, "year", "volume", "page"),
        "by_place": key(pl.col("surname").fill_null(""), "source", "year", "volume", "page"),
        "by_source": pl.when(volume.eq("") | page.eq("")).then(
            key("surname", INITIAL, year, source, volume, page)
        ),
    }
    table = (
        references.lazy()
        .select(
            pl.col("cited").replace(AMBIGUOUS, None),
            **keys,
            is_ambiguous=pl.col("cited").eq_missing(AMBIGUOUS),
        )
        .collect()
    )
    is_open = pl.col("cited").is_null() & ~pl.col("is_ambiguous")

    def adopt(table: pl.DataFrame, name: str) -> pl.DataFrame:
        wanted = pl.when(is_open).then(name)
        asked = table.select(wanted.drop_nulls()).to_series()
        named = table.select(name, "cited").drop_nulls().filter(pl.col(name).is_in(asked.implode()))
        found = table.select(_only_record(named.select(id="cited", key=name), wanted)).to_series()
        return table.with_columns(
            pl.col("cited").fill_null(found.replace(AMBIGUOUS, None)),
            pl.col("is_ambiguous") | found.eq_missing(AMBIGUOUS),
        )

    table = adopt(adopt(table, "by_page"), "by_place")  # the surest bridges from those with an id
    for name in keys:
        table = adopt(table, name).with_columns(
            cited=pl.when(is_open).then(UNIDENTIFIED + pl.col(name)).otherwise("cited")
        )
    return table["cited"]
