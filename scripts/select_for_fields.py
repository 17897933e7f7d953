from scifields.workflow.job import running

import numpy as np
import polars as pl

from scifields.corpus.selection import in_seeded_order, number_citations

with running(snakemake) as job:
    corpus = pl.scan_parquet(job.input.publications, glob=False)
    table = corpus.select("id", pl.col("abstract").is_not_null()).collect(engine="streaming")
    numbered = in_seeded_order(table["id"], job.params.seed)
    numbered.write_parquet(job.output.publications)
    np.save(job.output.has_abstract, numbered.join(table, "id", maintain_order="left")["abstract"])
    links = pl.scan_parquet(job.input.citations, glob=False)
    number_citations(links, numbered["id"]).save(job.output.citations)
