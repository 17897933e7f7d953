from scifields.workflow.job import running

from scifields.corpus.account import write_account
from scifields.corpus.build import Corpus

with running(snakemake) as job:
    corpus = Corpus(*(getattr(job.input, name) for name in Corpus._fields))
    write_account(job.input.records, corpus, job.params.skipped, **vars(job.output))
