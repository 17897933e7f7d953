from scifields.workflow.job import running

from scifields.clustering.optimisers import Runs
from scifields.clustering.sweep import write_clusters

with running(snakemake) as job:
    settings = job.params
    sweeps = [
        Runs(settings.resolutions, settings.iterations, seed, job.threads)
        for seed in settings.seeds
    ]
    runs = {job.input.networks / measure: sweeps for measure in settings.measures}
    write_clusters(runs, settings.publications, job.output.clusters, settings.optimiser)
