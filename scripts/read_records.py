from scifields.records.store import store_records
from scifields.workflow.job import running

with running(snakemake) as job:
    store_records(
        job.params.files, job.output.records, job.params.named, job.shard, job.shards, job.threads
    )
