from scifields.workflow.job import running

from scifields.terms.counts import for_each_block
from scifields.terms.word_features import write_word_counts

with running(snakemake) as job:
    for_each_block(
        lambda texts, name: write_word_counts(texts, job.output.words / name),
        job.input.corpus,
        job.input.publications,
        job.shard,
        job.shards,
        job.threads,
    )
    job.output.words.mkdir(exist_ok=True)  # a shard can be empty
