from pathlib import Path

from scifields.workflow.job import running

import polars as pl

from scifields.fields.stored import write_start

with running(snakemake) as job:
    job.output.previous.mkdir()
    # Results that continue themselves have nothing to start from in their first run.
    if (stored := Path(job.params.stored)).exists():
        ids = pl.read_parquet(job.input.publications, glob=False)["id"]
        corpus = pl.scan_parquet(job.input.corpus, glob=False)
        write_start(stored, ids, corpus, job.output.previous / "start.npz")
        stored.copy(job.output.previous / "hierarchy.parquet")
