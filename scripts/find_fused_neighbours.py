from scifields.workflow.job import running

from scifields import matrices
from scifields.relatedness.search import Search, search_fused

with running(snakemake) as job:
    search = Search(job.components, job.params.k, job.shard, job.shards, job.threads)
    search_fused(search, matrices.load(job.input.vectors))
