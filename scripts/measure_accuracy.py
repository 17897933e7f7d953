from scifields.workflow.job import running

import polars as pl

from scifields.matrices import load_named
from scifields.relatedness.network import normalise
from scifields.study.evaluation import write_scores

with running(snakemake) as job:
    criterion = normalise(load_named(job.input.criterion, job.params.criterion))
    ids = pl.read_parquet(job.input.publications, columns=["id"], glob=False)
    write_scores(
        job.params.measures,
        job.input.clusters,
        job.params.resolutions,
        ids,
        criterion,
        job.output.scores,
    )
