from scifields.workflow.job import running

from scifields.terms.counts import write_term_counts

with running(snakemake) as job:
    write_term_counts(
        job.input.corpus,
        job.input.publications,
        job.output.terms,
        job.params.tagger,
        job.params.spacy_model,
        job.shard,
        job.shards,
        job.threads,
    )
