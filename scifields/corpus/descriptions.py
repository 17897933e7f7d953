"""Take references apart, and spell names and titles so that databases agree on them."""

import polars as pl

from scifields.records.cleaning import clean_doi, folded
from scifields.records.scopus import FULL_NAME, NAME_WITH_INITIALS, YEAR

# Web of Science cut old surnames short, and databases differ on compound ones.
SURNAME_LETTERS = 5
PARTICLE = r"(?:van|von|de[nlr]?|della|d[aiou]s?|l[ae]|[ae]l|te[nr]|mc|mac|st)[ .'-]+"


def squashed(text: pl.Expr) -> pl.Expr:
    """Only the letters and digits, folded; null if there are none."""
    letters = folded(text).str.replace_all(r"[^\p{L}\p{N}]+", "")
    return pl.when(letters != "").then(letters)


def author_parts(name: pl.Expr) -> dict[str, pl.Expr]:
    """From a name that starts with the surname, with or without a comma after it."""
    known = pl.when(~name.str.contains(r"(?i)^\[?(?:anonymous|no author)")).then(name)
    surname = rf"^(?i:(?:{PARTICLE})+\p{{L}}{{3}})?[^ ,]*"
    initials = known.str.replace(surname, "").str.replace_all(r"[^\p{Lu}]+", "")
    return {
        "surname": squashed(known.str.extract(surname, 0)).str.head(SURNAME_LETTERS),
        "initials": folded(initials),
    }


def plain_number(page: pl.Expr) -> pl.Expr:
    """A page or a volume. Article numbers come with and without a label, and pandas adds ".0"."""
    return pl.coalesce(page.str.extract(r"^(?i:ARTN |UNSP |e)?0*([0-9]+)(?:\.0)?$"), squashed(page))


def parse_wos(text: pl.Series) -> pl.DataFrame:
    """`Author, year, source, Vvolume, Ppage, DOI x`, where any part can be missing."""
    whole, front, dois = pl.col("text"), pl.col("front"), pl.col("dois")
    year = r"(?:^|, )((?:1[5-9]|20)[0-9]{2})(?:,|$)"
    after_author = pl.when(front.str.contains(year)).then(front.str.replace(f"^.*?{year}", ""))
    return (
        pl.LazyFrame({"text": text})
        .select(
            front=whole.str.replace(r"(?:^|, )DOI .*", "").str.strip_chars(),
            dois=whole.str.extract(r"(?:^|, )DOI .*", 0)
            .str.replace(r"(DOI \[.*)\]\s*$", "${1}")
            .str.split(", "),
        )
        .with_columns(
            dois.list.eval(clean_doi(pl.element()).drop_nulls()).list.unique(maintain_order=True),
            author=front.str.replace(f"{year}.*", "").str.extract(r"^[^,]+(?:, [^,]+$)?", 0),
            rest=after_author.otherwise(front.str.replace(r"^[^,]*,?", "")),
        )
        .select(
            **author_parts(pl.col("author")),
            year=front.str.extract(year).cast(pl.Int32),
            volume=plain_number(front.str.extract(r", V([A-Z]?[0-9][^,]*)")),
            page=plain_number(
                front.str.extract(r", (?:[Pp]|ARTN |UNSP )([A-Za-z]{0,3}[0-9][^, ]*)(?:,|$)")
            ),
            source=squashed(
                pl.col("rest").str.replace(
                    r", (?:V[A-Z]?|[Pp][A-Za-z]{0,3}|ARTN |UNSP )[0-9].*", ""
                )
            ),
            title=pl.lit(None, pl.String),
            doi=dois.list.first(),
            other_doi=dois.list.get(1, null_on_oob=True),
        )
        .collect()
    )


def parse_scopus(text: pl.Series) -> pl.DataFrame:
    """Authors, then the title, with the year after the title or at the end.

    Where the title ends is not known, so `title` has all that follows the authors, in its parts.
    """
    whole, authors, rest = pl.col("text"), pl.col("authors"), pl.col("rest")
    with_initials = rf"^(?:{NAME_WITH_INITIALS}[,;] )+(?:[Ee]t al\.?, )?"
    without_dots = (
        r"^(?:(?:\p{Ll}+ )*[\p{L}'-]+ \p{Lu}{1,3}(?: \p{Lu})?\.?[,;] )+(?:[Ee]t al\.?, )?"
    )
    # "Surname, Given" looks like the start of a title, unless more than the numbers follow it.
    in_full = rf"^((?:{FULL_NAME}; )*{FULL_NAME}, )[^,]*\p{{L}}{{3}}"
    return (
        pl.LazyFrame({"text": text})
        .with_columns(
            authors=pl.coalesce(
                whole.str.extract(with_initials, 0),
                whole.str.extract(without_dots, 0),
                whole.str.extract(in_full),
                pl.lit(""),
            )
        )
        .with_columns(rest=whole.str.strip_prefix(authors).str.replace_all(YEAR, ","))
        .select(
            **author_parts(authors),
            year=whole.str.extract(f"^.*{YEAR}").cast(pl.Int32),
            volume=rest.str.extract(r", ([0-9]+)(?: \([^()]*\)|, [0-9-]+)?, pp?\. "),
            page=plain_number(rest.str.extract(r", pp?\. ([A-Za-z]?[0-9]+)")),
            source=pl.lit(None, pl.String),
            title=folded(rest)
            .str.replace_all(r"[^\p{L}\p{N},]+", "")
            .str.replace_all(",+", ",")
            .str.strip_chars(","),
            doi=clean_doi(whole.str.extract(r"(?i)(?:doi[:. ][ a-z/]*|, )(10\.[0-9]{4,}/\S+)")),
            other_doi=pl.lit(None, pl.String),
        )
        .collect()
    )
