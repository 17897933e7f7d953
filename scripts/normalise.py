from scifields.workflow.job import running

from scifields.relatedness.components import Components, write_networks

with running(snakemake) as job:
    components = Components(job.input.components, job.params.k, job.threads)
    write_networks(job.params.measures, components, job.output.networks)
