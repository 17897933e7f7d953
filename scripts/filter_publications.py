import polars as pl

from scifields.corpus.funnel import Criteria
from scifields.corpus.selection import write_selection
from scifields.workflow.job import running

with running(snakemake) as job:
    write_selection(
        pl.scan_parquet(job.input.publications, glob=False),
        pl.scan_parquet(job.input.citations, glob=False),
        pl.scan_parquet(job.input.headings, glob=False),
        Criteria(**job.params.criteria),
        job.params.seed,
        **vars(job.output),
    )
