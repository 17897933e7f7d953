from scifields.workflow.job import running

from scifields.impact.publishing import IndicatorFiles, write_indicators

with running(snakemake) as job:
    files = IndicatorFiles(**vars(job.output))
    write_indicators(job.input.scored, job.input.units, job.params.settings, files, job.threads)
