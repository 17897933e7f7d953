from scifields.workflow.job import running

import polars as pl

from scifields.corpus.selection import in_seeded_order, number_citations

with running(snakemake) as job:
    ids = pl.read_parquet(job.input.publications, columns=["id"], glob=False)["id"]
    numbered = in_seeded_order(ids, job.params.seed)
    numbered.write_parquet(job.output.publications)
    links = pl.scan_parquet(job.input.citations, glob=False)
    number_citations(links, numbered["id"]).save(job.output.citations)
