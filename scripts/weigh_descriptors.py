import polars as pl

from scifields.records.mesh_download import obtain_mesh_tree
from scifields.relatedness.mesh import describe_tree, information_content
from scifields.workflow.job import running

with running(snakemake) as job:
    tree, name = obtain_mesh_tree(job.params.tree, job.params.year, job.params.server)
    information = information_content(pl.scan_parquet(job.input.headings, glob=False), tree)
    job.output.note.write_text(describe_tree(name, information), "utf-8")
    information.write_parquet(job.output.information)
