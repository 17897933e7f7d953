from scifields.workflow.job import running

from scifields.corpus.funnel import Criteria, Funnel
from scifields.study.planning import make_plan

with running(snakemake) as job:
    funnel = Funnel.of(**vars(job.input), criteria=Criteria(**job.params.criteria))
    make_plan(funnel, **job.params.study, shards=job.params.shards).save(job.output.plan)
