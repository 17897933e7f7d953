from scifields.workflow.job import running

from scifields.corpus.funnel import Criteria, Funnel
from scifields.study.planning import plan_all

with running(snakemake) as job:
    funnel = Funnel.of(**vars(job.input), criteria=Criteria(**job.params.criteria))
    plan = plan_all(funnel, job.params.measures, **job.params.study, shards=job.params.shards)
    plan.save(job.output.plan)
