from scifields.workflow.job import running

import numpy as np
import polars as pl

from scifields.fields.placing import load_evidence
from scifields.fields.publishing import Folder, write_fields
from scifields.fields.stored import Stored

with running(snakemake) as job:
    stored = Stored.load(job.input.hierarchy)
    write_fields(
        stored,
        pl.read_parquet(job.input.fields, glob=False),
        pl.read_csv(job.input.changes, glob=False),
        pl.read_parquet(job.input.publications, glob=False)["id"],
        pl.scan_parquet(job.input.corpus, glob=False),
        np.load(job.input.found)["ways"],
        load_evidence(stored.settings["measure"], job.input.networks, job.input.citations),
        Folder(**vars(job.output)),
    )
