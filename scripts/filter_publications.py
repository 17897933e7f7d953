from scifields.workflow.job import running

from scifields.corpus.funnel import Criteria, Funnel, Needs
from scifields.corpus.selection import write_selection

with running(snakemake) as job:
    tables = job.input.publications, job.input.citations, job.input.headings
    funnel = Funnel.of(*tables, Criteria(**job.params.criteria))
    write_selection(funnel, Needs(**job.params.needs), job.params.seed, **vars(job.output))
