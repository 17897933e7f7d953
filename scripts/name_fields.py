import json

from scifields.workflow.job import running

import numpy as np
import polars as pl

from scifields.fields.edits import Edits
from scifields.fields.naming import name_fields
from scifields.fields.placing import Found
from scifields.fields.stored import Stored
from scifields.layout import HIERARCHY, LAST_HIERARCHY
from scifields.results import write_csv

with running(snakemake) as job:
    last = job.results / LAST_HIERARCHY
    edits = [Edits(*json.loads(file.read_text())) for file in job.input.edits]
    # Edits name the fields that the user last saw, so those keep their ids in any case.
    earlier = [folder / HIERARCHY.name for folder in job.input.previous] or [last] * len(edits)
    named = name_fields(
        Found(**np.load(job.input.found)),
        pl.read_parquet(job.input.publications, glob=False)["id"],
        pl.scan_parquet(job.input.corpus, glob=False),
        job.params.settings,
        next(iter(edits), None),
        next((Stored.load(file) for file in earlier if file.exists()), None),
        job.threads,
    )
    named.stored.save(job.output.hierarchy)
    named.fields.write_parquet(job.output.fields)
    write_csv(named.changes, job.output.changes, include_bom=True)
    job.output.hierarchy.copy(last.with_suffix(".part")).replace(last)
