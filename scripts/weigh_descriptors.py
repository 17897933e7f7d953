from scifields.workflow.job import running

import polars as pl

from scifields import matrices
from scifields.relatedness.mesh import describe_tree, information_content, unit_vectors

with running(snakemake) as job:
    headings = pl.scan_parquet(job.input.headings, glob=False)
    focal = pl.read_parquet(job.input.publications, columns=["publication", "id"], glob=False)
    information = information_content(headings, pl.read_parquet(job.input.tree, glob=False))
    note = describe_tree(job.input.name.read_text("utf-8") or None, information)
    job.output.note.write_text(note, "utf-8")
    matrices.save(unit_vectors(headings, information, focal), job.output.vectors)
