from scifields.corpus.build import write_corpus
from scifields.workflow.job import running

with running(snakemake) as job:
    write_corpus(job.input.records, **vars(job.output))
