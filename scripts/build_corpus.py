from pathlib import Path

from scifields.workflow.job import running

from scifields.corpus.build import Corpus, write_corpus

with running(snakemake) as job:
    corpus = Corpus(**vars(job.output))
    write_corpus(
        job.input.records,
        corpus,
        job.params.exclude and Path(job.params.exclude),
        job.params.wos_alone,
    )
