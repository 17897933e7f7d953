from scifields.workflow.job import running

from scifields.records.mesh_download import obtain_mesh_tree

with running(snakemake) as job:
    tree, name = obtain_mesh_tree(job.params.tree, job.params.year, job.params.server)
    tree.write_parquet(job.output.tree)
    job.output.name.write_text(name or "", "utf-8")
