import polars as pl

from scifields.relatedness.keywords import keyword_vectors
from scifields.relatedness.measures import KEYWORDS
from scifields.relatedness.search import Search
from scifields.workflow.job import running

with running(snakemake) as job:
    vectors = keyword_vectors(
        pl.read_parquet(job.input.keywords, glob=False),
        pl.read_parquet(job.input.publications, columns=["publication", "id"], glob=False),
    )
    search = Search(job.output.components, job.params.k, job.shard, job.shards, job.threads)
    search.store(KEYWORDS.name, vectors, vectors)
