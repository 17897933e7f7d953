from scifields.workflow.job import running

from scifields.errors import UserError

with running(snakemake) as job:
    raise UserError(job.params.reason)
