import polars as pl

from scifields.study.plan import make_plan
from scifields.workflow.job import running

with running(snakemake) as job:
    funnel = pl.read_csv(job.input.funnel, glob=False).rows()
    make_plan(funnel, **job.params.study).save(job.output.plan)
