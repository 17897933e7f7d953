from scifields.workflow.job import running

from scifields import matrices
from scifields.relatedness.search import Search

with running(snakemake) as job:
    vectors = matrices.load(job.input.vectors)
    search = Search(job.output.components, job.params.k, job.shard, job.shards, job.threads)
    search.store(job.params.criterion, vectors, vectors)
