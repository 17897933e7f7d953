from scifields.workflow.job import running

import polars as pl

from scifields.errors import UserError

with running(snakemake) as job:
    ranked = pl.read_csv(job.input.ranking, glob=False, infer_schema=False)["measure"]
    if ranked.is_empty():
        raise UserError("The study ranked no measure, so none is best. Set fields.measure to one.")
    job.output.measure.write_text(ranked[0])
