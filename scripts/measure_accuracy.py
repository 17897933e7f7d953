from scifields.workflow.job import running

import polars as pl

from scifields import matrices
from scifields.relatedness.network import normalise
from scifields.study.evaluation import write_scores

with running(snakemake) as job:
    criterion = normalise(matrices.load(*job.input.criterion))
    ids = pl.read_parquet(job.input.publications, columns=["id"], glob=False)
    write_scores(
        job.params.measures,
        job.input.clusters,
        job.params.resolutions,
        ids,
        criterion,
        job.output.scores,
    )
