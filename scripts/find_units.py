from functools import partial

from scifields.workflow.job import running

import polars as pl

from scifields.impact.units import chosen_units, unit_weights

with running(snakemake) as job:
    scan, settings = partial(pl.scan_parquet, glob=False), job.params
    ids = (
        scan(job.input.scored / "scores.parquet")
        .select("id")
        .with_row_index("publication")
        .collect()
    )
    weights = unit_weights(
        ids["id"],
        scan(job.input.publications),
        scan(job.input.attributes),
        settings.units,
        settings.scheme,
        settings.counting,
        next((scan(file).collect() for file in job.input.aliases), None),
    )
    job.output.units.mkdir()
    weights.join(ids, "id", maintain_order="left").write_parquet(
        job.output.units / "weights.parquet"
    )
    chosen_units(weights, settings.only).write_parquet(job.output.units / "chosen.parquet")
