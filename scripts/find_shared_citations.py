from scifields.workflow.job import running

from scifields.corpus.citations import Citations
from scifields.relatedness.search import Search, search_shared_citations

with running(snakemake) as job:
    search = Search(job.components, job.params.k, job.shard, job.shards, job.threads)
    search_shared_citations(search, Citations.load(job.input.citations))
