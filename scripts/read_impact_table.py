from pathlib import Path

from scifields.workflow.job import running

from scifields.records.impact_tables import read_aliases, read_baselines

with running(snakemake) as job:
    read = {"aliases": read_aliases, "baselines": read_baselines}[job.output.table.stem]
    read(Path(job.params.file)).write_parquet(job.output.table)
