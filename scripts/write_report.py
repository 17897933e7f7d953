from scifields.workflow.job import running

from scifields.report.methods import Run
from scifields.report.page import Sources, page

with running(snakemake) as job:
    run = Run(job.params.config, job.params.version, job.params.left_out, job.params.is_synthetic)
    job.output.report.write_text(page(Sources(**vars(job.input)), run), "utf-8")
