from scifields.workflow.job import running

from scifields.relatedness.search import Search, search_own_measure

with running(snakemake) as job:
    search = Search(job.components, job.params.k, job.shard, job.shards, job.threads)
    search_own_measure(search, job.input.table)
