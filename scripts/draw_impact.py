import json

from scifields.workflow.job import running

import polars as pl

from scifields.impact.figures import write_figures

with running(snakemake) as job:
    folder = job.input.findings
    ranking, trends = (
        pl.read_parquet(folder / f"{name}.parquet", glob=False) for name in ("ranking", "trends")
    )
    facts = json.loads((folder / "facts.json").read_text())
    write_figures(ranking, trends, facts, [*job.output.pngs, *job.output.pdfs])
