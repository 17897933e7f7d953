from scifields.workflow.job import running

from scifields.impact.simulation import QUICK, Design, describe, simulate, summarised
from scifields.results import write_csv

with running(snakemake) as job:
    bounds = simulate(QUICK if job.params.quick else Design(), job.params.seed, job.threads)
    first, second = summarised(bounds, 1), summarised(bounds, 2)
    write_csv(bounds, job.output.bounds)
    write_csv(first, job.output.first)
    write_csv(second, job.output.second)
    job.output.summary.write_text(describe(first, second), "utf-8")
