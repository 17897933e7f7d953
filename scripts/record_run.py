import json

from scifields.workflow.job import running

from scifields.workflow.record import checksums, withdraw_clusters, write_record

with running(snakemake) as job:
    if "study" in job.params.parts:
        withdraw_clusters(job.results, keep=job.params.measures)
    inputs = checksums(job.params.other_inputs)
    for part in job.input.checksums:
        inputs |= json.loads(part.read_text())
    write_record(
        job.output.record,
        job.params.parts,
        job.params.left_out,
        job.params.config,
        job.params.versions,
        inputs,
    )
