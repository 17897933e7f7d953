from scifields.workflow.job import running

from scifields import matrices
from scifields.relatedness.search import Search

with running(snakemake) as job:
    vectors = matrices.load(job.input.vectors)
    search = Search(job.components, job.params.k, job.shard, job.shards, job.threads)
    search.store(job.params.components[0], vectors, vectors)
