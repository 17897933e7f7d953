from scifields.workflow.job import running

import numpy as np

from scifields.fields.finding import find_fields
from scifields.fields.hierarchy import Builder
from scifields.fields.placing import load_evidence

with running(snakemake) as job:
    settings = job.params.settings
    starts = (np.load(file) for folder in job.input.previous for file in folder.glob("start.npz"))
    found = find_fields(
        load_evidence(settings["measure"], job.input.networks, job.input.citations),
        np.load(job.input.has_abstract),
        settings,
        Builder(job.params.optimiser, job.params.iterations, job.params.seed),
        next(starts, None),
        job.threads,
    )
    np.savez(job.output.found, **found._asdict())
