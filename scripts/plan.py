from scifields.workflow.job import running

import polars as pl

from scifields.corpus.funnel import Criteria, Funnel
from scifields.impact.eligibility import Conditions
from scifields.planning.impact import with_impact
from scifields.planning.study import plan_all

with running(snakemake) as job:
    tables = job.input.publications, job.input.citations, job.input.headings
    funnel = Funnel.of(*tables, Criteria(**job.params.criteria))
    plan = plan_all(funnel, job.params.measures, **job.params.study, shards=job.params.shards)
    attributes = pl.scan_parquet(job.input.attributes, glob=False)
    conditions = Conditions(**job.params.conditions)
    with_impact(plan, funnel, attributes, conditions, **job.params.impact).save(job.output.plan)
