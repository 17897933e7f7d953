from scifields.corpus.funnel import Criteria, Funnel
from scifields.study.planning import make_plan
from scifields.workflow.job import running

with running(snakemake) as job:
    funnel = Funnel.of(**vars(job.input), criteria=Criteria(**job.params.criteria))
    make_plan(funnel, **job.params.study).save(job.output.plan)
