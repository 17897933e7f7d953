import polars as pl

from scifields.relatedness.measures import MESH
from scifields.relatedness.mesh import unit_vectors
from scifields.relatedness.search import Search
from scifields.workflow.job import running

with running(snakemake) as job:
    vectors = unit_vectors(
        pl.scan_parquet(job.input.headings, glob=False),
        pl.read_parquet(job.input.information, glob=False),
        pl.read_parquet(job.input.publications, columns=["publication", "id"], glob=False),
    )
    search = Search(job.output.components, job.params.k, job.shard, job.shards, job.threads)
    search.store(MESH.name, vectors, vectors)
