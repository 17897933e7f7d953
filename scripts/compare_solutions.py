from scifields.workflow.job import running

import numpy as np
import polars as pl

from scifields.results import write_csv
from scifields.study.agreement import agreement_table

with running(snakemake) as job:
    files = {file.stem: file for batch in job.input.clusters for file in batch.iterdir()}
    ranked = pl.read_csv(job.input.ranking, glob=False)["measure"]
    solutions = {measure: np.load(files[measure])[:, 0] for measure in ranked}
    write_csv(agreement_table(solutions), job.output.agreement)
