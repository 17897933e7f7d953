from scifields.clustering.sweep import write_clusters
from scifields.workflow.job import running

with running(snakemake) as job:
    write_clusters(
        job.params.measures,
        job.input.networks,
        job.input.publications,
        job.output.clusters,
        job.params.resolutions,
        job.params.optimiser,
        job.params.iterations,
        job.params.seed,
        job.threads,
    )
