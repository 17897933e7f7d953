"""The synthetic subject tree: fields, their subjects, aspects and kinds of those, and methods."""

from functools import cache

import polars as pl

from scifields.synthetic.lexicon import ADJECTIVES, ASPECTS, FIELDS, METHODS

KINDS = ADJECTIVES[:8]  # these make the tree about as large as MeSH


@cache
def subject_tree() -> pl.DataFrame:
    """`ui, name, tree_numbers`. Each field has an equal block of rows, and methods come last."""
    rows = []
    for number, (field, subjects) in enumerate(FIELDS.items(), 1):
        rows.append((field, f"S{number:02}"))
        for place, subject in enumerate(subjects, 1):
            rows.append((subject, branch := f"S{number:02}.{place:03}"))
            for twig, aspect in enumerate(ASPECTS, 1):
                rows.append((f"{subject} {aspect}", f"{branch}.{twig:03}"))
                rows += [
                    (f"{kind} {subject} {aspect}", f"{branch}.{twig:03}.{leaf:03}")
                    for leaf, kind in enumerate(KINDS, 1)
                ]
    rows += [(method, f"T{number:02}") for number, method in enumerate(METHODS, 1)]
    table = pl.DataFrame(rows, ["name", "tree_numbers"], orient="row")
    ui = "S" + pl.int_range(1, pl.len() + 1).cast(pl.String).str.zfill(6)
    return table.select(ui.alias("ui"), pl.col("name").str.to_titlecase(), "tree_numbers")
