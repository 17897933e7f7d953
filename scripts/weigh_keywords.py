from scifields.workflow.job import running

import polars as pl

from scifields import matrices
from scifields.relatedness.keywords import describe_keywords, keyword_vectors, weighted_keywords

with running(snakemake) as job:
    focal = pl.scan_parquet(job.input.publications, glob=False)
    corpus = pl.scan_parquet(job.input.corpus, glob=False)
    keywords = weighted_keywords(corpus)
    note = describe_keywords(keywords, corpus.join(focal, "id", "semi"))
    job.output.note.write_text(note, "utf-8")
    vectors = keyword_vectors(keywords, focal.select("publication", "id").collect())
    matrices.save(vectors, job.output.vectors)
