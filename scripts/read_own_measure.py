from pathlib import Path

from scifields.workflow.job import running

import polars as pl

from scifields.relatedness.own import store_own_measure

with running(snakemake) as job:
    unmatched = store_own_measure(
        Path(job.params.file),
        pl.scan_parquet(job.input.corpus, glob=False),
        pl.read_parquet(job.input.publications, columns=["publication", "id"], glob=False),
        job.output.table,
    )
    unmatched.write_parquet(job.output.unmatched)
