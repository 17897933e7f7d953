from scifields.workflow.job import running

import polars as pl

from scifields import matrices
from scifields.study.summary import summarise

with running(snakemake) as job:
    summary = summarise(
        pl.read_csv(job.input.funnel, glob=False),
        pl.read_csv(job.input.ranking, glob=False),
        pl.read_csv(job.input.unranked, glob=False),
        pl.read_parquet(
            job.input.publications, columns=["machine_indexed"], glob=False
        ).to_series(),
        job.input.criterion.read_text("utf-8"),
        matrices.load(*job.input.bm25) if job.input.bm25 else None,
        job.params.is_synthetic,
    )
    job.output.summary.write_text(summary, "utf-8")
