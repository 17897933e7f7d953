"""The criterion for corpora without MeSH: the cosine of author keywords, weighted by IDF."""

import polars as pl

from scifields.matrices import Matrix, from_entries, to_unit_length
from scifields.records.cleaning import folded
from scifields.terms.singular import singular


def weighted_keywords(publications: pl.LazyFrame) -> pl.DataFrame:
    """`id, keyword, weight`, with IDF over all publications that were read and have keywords."""
    pairs = (
        publications.select("id", written="keywords")
        .explode("written", empty_as_null=False, keep_nulls=False)
        .collect(engine="streaming")
    )
    # Case, hyphens and the plural do not make another keyword.
    written = pl.col("written").str.replace_all(r"[^\p{L}\p{M}\p{N}+#]+", " ").str.strip_chars()
    spellings = pairs.lazy().select("written").unique().with_columns(keyword=folded(written))
    keywords = spellings.with_columns(singular(pl.col("keyword"), tagged_plural=True))
    return (
        pairs.join(keywords.collect(), on="written")
        .filter(pl.col("keyword") != "")
        .group_by("id", "keyword")
        .agg(pl.min("written"))
        .with_columns(weight=(pl.col("id").n_unique() / pl.len().over("keyword")).log())
    )


def keyword_vectors(keywords: pl.DataFrame, publications: pl.DataFrame) -> Matrix:
    """A row for each of `publications` (`publication, id`), so that products are cosines."""
    slots = keywords.join(publications, on="id").filter(pl.col("weight") > 0)
    columns = slots["keyword"].rank("dense") - 1
    shape = len(publications), columns.n_unique()
    return to_unit_length(from_entries(slots["publication"], columns, slots["weight"], shape))


def with_is_in_text(keywords: pl.DataFrame, publications: pl.LazyFrame) -> pl.LazyFrame:
    """The keywords of these publications, and whether each stands in the title or abstract."""
    text = pl.concat_str("title", "abstract", separator=" ", ignore_nulls=True)
    is_in_text = pl.col("text").str.contains(pl.col("written").str.to_lowercase(), literal=True)
    texts = publications.select("id", text=text.str.to_lowercase())
    return texts.join(keywords.lazy(), on="id").select(*keywords.columns, is_in_text=is_in_text)


def describe_keywords(keywords: pl.DataFrame, publications: pl.LazyFrame) -> str:
    """How far the criterion repeats the text of the focal `publications`."""
    marked = with_is_in_text(keywords, publications)
    share = marked.select(pl.mean("is_in_text")).collect(engine="streaming").item()
    return (
        f"The criterion is author keywords. {share or 0:.0%} of them stand verbatim in the title "
        "or abstract, which favours the text measures."
    )
