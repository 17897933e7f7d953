import json

from scifields.workflow.job import running

from scifields.records.store import store_records
from scifields.workflow.memory import refuse_corpus_beyond_limit
from scifields.workflow.record import checksums

with running(snakemake) as job:
    share = job.params.share
    store_records(
        share["files"],
        job.output.records,
        share["named"],
        share["first"],
        job.threads,
        refuse_corpus_beyond_limit,
    )
    job.output.checksums.write_text(json.dumps(checksums(share["files"])))
