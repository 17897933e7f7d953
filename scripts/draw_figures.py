from scifields.workflow.job import running

import polars as pl

from scifields.study.figures import write_figures

with running(snakemake) as job:
    tables = {name: pl.read_csv(path, glob=False) for name, path in vars(job.input).items()}
    write_figures(**tables, paths=[*job.output.pngs, *job.output.pdfs])
