"""The synthetic subject tree: fields, their subjects, the aspects of each subject, and methods."""

import polars as pl

from scifields.synthetic.lexicon import ASPECTS, FIELDS, METHODS


def subject_tree() -> pl.DataFrame:
    """`ui, name, tree_numbers`. Each field has an equal block of rows, and methods come last."""
    rows = []
    for number, (field, subjects) in enumerate(FIELDS.items(), 1):
        rows.append((field, f"S{number:02}"))
        for place, subject in enumerate(subjects, 1):
            branch = f"S{number:02}.{place:03}"
            rows.append((subject.title(), branch))
            rows += [
                (f"{subject} {aspect}".title(), f"{branch}.{leaf:03}")
                for leaf, aspect in enumerate(ASPECTS, 1)
            ]
    rows += [(method, f"T{number:02}") for number, method in enumerate(METHODS, 1)]
    table = pl.DataFrame(rows, ["name", "tree_numbers"], orient="row")
    ui = "S" + pl.int_range(1, pl.len() + 1).cast(pl.String).str.zfill(6)
    return table.select(ui.alias("ui"), pl.all())
