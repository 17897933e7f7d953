import json

from scifields.workflow.job import running

from scifields.clustering.optimisers import Runs
from scifields.clustering.sweep import write_clusters

with running(snakemake) as job:
    matched, settings = json.loads(job.input.resolutions.read_text()), job.params
    networks = [network for batch in job.input.networks for network in batch.iterdir()]
    runs = {
        network: [
            Runs([matched[network.name]], settings.iterations, seed) for seed in settings.seeds
        ]
        for network in networks
        if network.name in matched
    }
    write_clusters(runs, settings.publications, job.output.clusters, settings.optimiser)
