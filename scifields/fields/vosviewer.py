"""The finest fields and their relatedness, as VOSviewer's map and network files."""

from html import escape
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse

from scifields.fields.grouping import NONE, network_of_groups
from scifields.fields.stored import numbered
from scifields.matrices import Matrix
from scifields.results import write_csv

MOST_CLUSTERS = 1000


def write_map(
    members: pl.DataFrame, fields: pl.DataFrame, network: Matrix, items: Path, links: Path
) -> None:
    """`members` has the levels of the first nodes of `network`. VOSviewer makes the layout."""
    finest, ids = numbered(members[:, -1])
    tops = fields.filter(level=1).with_row_index("cluster", 1)
    lines = members.select(field=members[:, -1], top=members[:, 0]).unique().drop_nulls()
    table = (
        lines.join(fields, "field")
        .join(tops.select("cluster", top="field", above="label"), "top")
        .sort("field")
    )
    # A description is read as HTML.
    descriptions = map(escape, table["field"] + ", in " + table["above"] + ": " + table["terms"])
    columns = {
        "id": np.arange(1, len(ids) + 1),
        "label": table["label"],
        "description": list(descriptions),
        "cluster": table["cluster"].clip(1, MOST_CLUSTERS),
        "weight<Publications>": table["size"],
        "score<Stability>": table["stability"],
    }
    if not table["mean_year"].has_nulls():
        columns["score<Avg. pub. year>"] = table["mean_year"]
    with items.open("wb") as file:
        file.write(("\t".join(columns) + "\n").encode("utf-8-sig"))
        # VOSviewer takes commas for separators too, unless they are quoted.
        options = {"separator": "\t", "quote_style": "non_numeric", "include_header": False}
        write_csv(pl.DataFrame(columns), file, **options)

    nodes = np.pad(finest, (0, network.shape[0] - len(finest)), constant_values=NONE)
    pairs = sparse.triu(network_of_groups(network, np.ones(len(nodes)), nodes)[0])
    edges = pl.DataFrame([pairs.row + 1, pairs.col + 1, pairs.data])
    edges.write_csv(links, separator="\t", include_header=False, float_precision=4)
