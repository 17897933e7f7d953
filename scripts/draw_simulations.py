from scifields.workflow.job import running

import polars as pl

from scifields.impact.simulation_figures import write_figures

with running(snakemake) as job:
    write_figures(pl.read_csv(job.input.bounds, glob=False), job.output.figures)
