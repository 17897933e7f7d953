from scifields.workflow.job import running

import polars as pl

from scifields import matrices
from scifields.results import write_csv
from scifields.study.summary import gather_unmatched, summarise

with running(snakemake) as job:
    unmatched = gather_unmatched(job.input.unmatched)
    write_csv(unmatched, job.output.unmatched)
    summary = summarise(
        pl.read_csv(job.input.funnel, glob=False),
        pl.read_csv(job.input.ranking, glob=False),
        pl.read_csv(job.input.unranked, glob=False),
        unmatched,
        pl.read_parquet(
            job.input.publications, columns=["machine_indexed"], glob=False
        ).to_series(),
        job.input.criterion.read_text("utf-8"),
        matrices.load(*job.input.bm25) if job.input.bm25 else None,
        job.params.is_synthetic,
    )
    job.output.summary.write_text(summary, "utf-8")
