"""The criterion: the cosine of MeSH vectors, weighted by information content."""

import polars as pl
from scipy import sparse

from scifields.errors import UserError
from scifields.matrices import Matrix, from_entries, to_unit_length

CHECK_TAGS = {
    **{"D006801": "humans", "D000818": "animals", "D008297": "male", "D005260": "female"},
    **{"D011247": "pregnancy", "D007231": "infant, newborn", "D007223": "infant"},
    **{"D002675": "child, preschool", "D002648": "child", "D000293": "adolescent"},
    **{"D055815": "young adult", "D000328": "adult", "D008875": "middle aged", "D000368": "aged"},
    **{"D000369": "aged, 80 and over", "D051379": "mice", "D051381": "rats", "D011817": "rabbits"},
    **{"D006168": "guinea pigs", "D004285": "dogs", "D002415": "cats"},
    **{"D049690": "history, ancient", "D049691": "history, medieval"},
    **{f"D0496{53 + century}": f"history, {century}th century" for century in range(15, 21)},
    "D049674": "history, 21st century",
}
MAJOR_WEIGHT = 2


def information_content(headings: pl.LazyFrame, tree: pl.DataFrame) -> pl.DataFrame:
    """`descriptor, information, in_tree`, from the headings of all records that were read."""
    # A descriptor that only MEDLINE text has is known by its name, in lower case.
    kept = headings.filter(~pl.col("descriptor").is_in([*CHECK_TAGS, *CHECK_TAGS.values()]))
    # As integers, the tens of millions of pairs take a fraction of the memory.
    pairs = kept.select(pl.col("descriptor", "id").cast(pl.Categorical(pl.Categories.random())))
    frequencies = (
        pairs.unique()
        .group_by("descriptor")
        .agg(frequency=pl.len().cast(pl.Int64))
        .cast({"descriptor": pl.String})
    )
    names = kept.select("descriptor", "name").unique().group_by("descriptor").agg("name")
    occurring = frequencies.collect(engine="streaming").join(
        names.collect(engine="streaming"), on="descriptor"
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
        return "The criterion is MeSH, with no tree, so weights are from frequency alone."
    absent = len(information) - information["in_tree"].sum()
    if absent == len(information) > 0:
        raise UserError(
            f"The MeSH tree ({name}) has none of the descriptors in the records. "
            "Set mesh_tree to NLM's descYYYY.xml, to download, or to none."
        )
    gaps = f"; it lacks {absent:,} of the {len(information):,} descriptors in use" if absent else ""
    return f"The criterion is MeSH. The tree is {name}{gaps}."


def unit_vectors(
    headings: pl.LazyFrame, information: pl.DataFrame, publications: pl.DataFrame
) -> Matrix:
    """A row for each of `publications` (`publication, id`), so that products are cosines."""
    ranked = information.sort("descriptor").with_row_index("slot")
    indexed = headings.join(publications.lazy().select("id", "publication"), on="id").join(
        ranked.lazy().select("descriptor", "slot"), on="descriptor"
    )
    key = "slot", "subheading"
    qualified = indexed.drop_nulls("subheading").with_columns(
        pl.col("subheading").str.to_lowercase()
    )
    pairs = (
        qualified.select(key).unique().collect(engine="streaming").sort(key).with_row_index("pair")
    )

    def present(rows: pl.LazyFrame, column: str, columns: int) -> Matrix:
        entries = rows.select("publication", column).collect(engine="streaming").get_columns()
        return from_entries(entries[0], entries[1], 1, (len(publications), columns)).sign()

    minor, major = (
        present(rows, "slot", len(ranked)) for rows in (indexed, indexed.filter("major"))
    )
    descriptors = minor.maximum(MAJOR_WEIGHT * major)
    descriptors.data *= ranked["information"].to_numpy()[descriptors.indices]
    descriptors.eliminate_zeros()
    subheadings = present(qualified.join(pairs.lazy(), on=key), "pair", len(pairs))
    return to_unit_length(sparse.hstack([descriptors, subheadings], format="csr"))


def _places(occurring: pl.DataFrame, tree: pl.DataFrame) -> pl.DataFrame:
    """The tree numbers of each descriptor. Names decide where either side has no UI."""
    by_ui = occurring.join(tree, on="descriptor")
    names = occurring.join(by_ui, "descriptor", "anti").explode("name", empty_as_null=False)
    by_name = names.join(tree.select("name", "number"), on=pl.col("name").str.to_lowercase())
    return pl.concat(table.select("descriptor", "number") for table in (by_ui, by_name))


def _ancestors(places: pl.DataFrame) -> pl.DataFrame:
    """The pairs (`ancestor`, `descriptor`) in which the one's tree number starts the other's."""
    number = pl.col("number")
    return (
        places.with_columns(dot=number.str.find_many(["."]))
        .explode("dot", empty_as_null=False)
        .with_columns(number.str.head("dot"))
        .join(places.rename({"descriptor": "ancestor"}), on="number")
        .select("ancestor", "descriptor")
    )
