from scifields.corpus.build import Corpus, write_corpus
from scifields.workflow.job import running

with running(snakemake) as job:
    corpus = Corpus(**vars(job.output))
    write_corpus(job.input.records, corpus, job.params.exclude, job.params.wos_alone)
