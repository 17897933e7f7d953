from scifields.relatedness.citations import Citations
from scifields.relatedness.search import Search, search_text
from scifields.terms.counts import scan_term_counts
from scifields.workflow.job import running

with running(snakemake) as job:
    search_text(
        Search(job.output.components, job.params.k, job.shard, job.shards, job.threads),
        scan_term_counts(job.input.terms),
        Citations.load(job.input.citations),
        job.params.backend,
        job.params.k1,
        job.params.b,
    )
