from functools import partial

from scifields.workflow.job import running

import polars as pl

from scifields.impact.eligibility import Conditions, counted
from scifields.impact.population import fields_by, score
from scifields.impact.publishing import ScoreFiles, write_scores

with running(snakemake) as job:
    scan, tops = partial(pl.scan_parquet, glob=False), job.params.tops
    corpus, attributes = scan(job.input.publications), scan(job.input.attributes)
    publications = counted(corpus, scan(job.input.citations), Conditions(**job.params.conditions))
    eligible = publications.filter(pl.col("reason").is_null())
    hierarchy, labelled = list(map(scan, job.input.fields)) or (None, None)
    fields, name = fields_by(job.params.scheme, eligible, corpus, attributes, hierarchy)
    given = next((scan(file).collect() for file in job.input.baselines), None)
    labels = [] if labelled is None else labelled.select("field", "label").collect().rows()
    facts = {"fields": name, "labels": dict(labels), "baselines": job.params.baselines}
    scored = score(publications, fields, tops, given)
    write_scores(scored, publications, tops, facts, ScoreFiles(**vars(job.output)))
