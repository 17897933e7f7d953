import json
from pathlib import Path

from scifields.workflow.job import running

from scifields.records.field_edits import read_edits

with running(snakemake) as job:
    job.output.edits.write_text(json.dumps([read_edits(Path(job.params.file)), job.params.file]))
