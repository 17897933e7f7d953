from scifields.workflow.job import running

from scifields.clustering.optimisers import Runs
from scifields.clustering.sweep import write_clusters

with running(snakemake) as job:
    write_clusters(
        job.params.measures,
        job.input.networks,
        job.params.publications,
        job.output.clusters,
        Runs(job.params.resolutions, job.params.iterations, job.params.seed, job.threads),
        job.params.optimiser,
    )
