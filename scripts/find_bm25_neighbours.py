from scifields.workflow.job import running

from scifields import matrices
from scifields.corpus.citations import Citations
from scifields.relatedness.search import Search, search_text

with running(snakemake) as job:
    search_text(
        Search(job.components, job.params.k, job.shard, job.shards, job.threads),
        matrices.load(job.input.counts),
        Citations.load(job.input.citations),
        job.params.backend,
        job.params.k1,
        job.params.b,
    )
