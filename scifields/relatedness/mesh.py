"""The criterion: the cosine of MeSH vectors, weighted by information content."""

import numpy as np
import polars as pl

from scifields.errors import UserError
from scifields.matrices import Matrix, for_each_entry, from_entries, row_sums, with_values

CHECK_TAGS = [
    *("D006801", "D000818", "D008297", "D005260", "D011247"),  # humans, animals, sex, pregnancy
    *("D007231", "D007223", "D002675", "D002648", "D000293"),  # ages
    *("D055815", "D000328", "D008875", "D000368", "D000369"),
    *("D051379", "D051381", "D011817", "D006168", "D004285", "D002415"),  # species
    *("D049690", "D049691", *(f"D0496{number}" for number in range(68, 75))),  # centuries
]
MAJOR_WEIGHT = 2


def information_content(headings: pl.LazyFrame, tree: pl.DataFrame) -> pl.DataFrame:
    """`descriptor, information, in_tree`, from the headings of all records that were read."""
    occurring = (
        headings.filter(~pl.col("descriptor").is_in(CHECK_TAGS))
        .group_by("descriptor")
        .agg(frequency=pl.col("id").n_unique().cast(pl.Int64), name=pl.col("name").unique())
        .collect()
    )
    places = _places(occurring, tree)
    itself = occurring.select(ancestor="descriptor", descriptor="descriptor")
    subtree = pl.col("frequency")
    return (
        pl.concat([itself, _ancestors(places)])
        .unique()
        .join(occurring, on="descriptor")
        .group_by("ancestor")
        .agg(subtree.sum())
        .select(
            descriptor="ancestor",
            information=-(subtree / subtree.sum()).log(2),
            in_tree=pl.col("ancestor").is_in(places["descriptor"].implode()),
        )
    )


def describe_tree(name: str | None, information: pl.DataFrame) -> str:
    """A sentence on the tree that was used, and on how well it fits the records."""
    if name is None:
        return "No tree was used, so descriptors are weighted by their own frequency alone."
    absent = len(information) - information["in_tree"].sum()
    if absent == len(information) > 0:
        raise UserError(
            f"The MeSH tree ({name}) has none of the descriptors in the records. "
            "Set mesh_tree to NLM's descYYYY.xml, to download, or to none."
        )
    gaps = f"; it lacks {absent:,} of the {len(information):,} descriptors in use" if absent else ""
    return f"The tree is {name}{gaps}."


def unit_vectors(
    headings: pl.LazyFrame, information: pl.DataFrame, publications: pl.DataFrame
) -> Matrix:
    """A row for each of `publications` (`publication, id`), so that products are cosines."""
    numbered = (
        headings.join(publications.lazy().select("id", "publication"), on="id")
        .join(information.sort("descriptor").with_row_index("slot").lazy(), on="descriptor")
        .select("publication", "slot", "subheading", "major", "information")
        .collect()
    )
    major = pl.when(pl.col("major").any()).then(MAJOR_WEIGHT).otherwise(1)
    descriptors = numbered.group_by("publication", "slot").agg(
        weight=pl.col("information").first() * major
    )
    pair = pl.struct("slot", pl.col("subheading").str.to_lowercase())
    pairs = (
        numbered.drop_nulls("subheading")
        .select("publication", slot=pair.rank("dense") + len(information) - 1, weight=pl.lit(1.0))
        .unique()
    )
    slots = pl.concat([descriptors, pairs], how="vertical_relaxed").filter(pl.col("weight") > 0)
    shape = len(publications), slots.select(pl.col("slot").max().fill_null(0)).item() + 1
    return to_unit_length(from_entries(slots["publication"], slots["slot"], slots["weight"], shape))


def to_unit_length(vectors: Matrix) -> Matrix:
    lengths = np.sqrt(row_sums(vectors.power(2)))
    return with_values(vectors, vectors.data / for_each_entry(vectors, lengths))


def _places(occurring: pl.DataFrame, tree: pl.DataFrame) -> pl.DataFrame:
    """The tree numbers of each descriptor. An mtrees file has no UIs, so there names decide."""
    by_ui = occurring.join(tree, on="descriptor")
    names = occurring.select("descriptor", "name").explode("name", empty_as_null=False)
    by_name = names.join(
        tree.filter(pl.col("descriptor").is_null()).drop("descriptor"),
        on=pl.col("name").str.to_lowercase(),
    )
    return pl.concat(table.select("descriptor", "number") for table in (by_ui, by_name))


def _ancestors(places: pl.DataFrame) -> pl.DataFrame:
    """The pairs (`ancestor`, `descriptor`) in which the one's tree number starts the other's."""
    parts = pl.col("number").str.split(".")
    return (
        places.with_columns(depth=pl.int_ranges(1, parts.list.len()))
        .explode("depth", empty_as_null=False)
        .with_columns(parts.list.head("depth").list.join("."))
        .join(places.rename({"descriptor": "ancestor"}), on="number")
        .select("ancestor", "descriptor")
    )
