from scifields.relatedness.components import load_component
from scifields.relatedness.network import normalise
from scifields.study.evaluation import write_scores
from scifields.workflow.job import running

with running(snakemake) as job:
    criterion = normalise(load_component(job.input.criterion, job.params.criterion))
    write_scores(job.params.measures, job.input.clusters, criterion, job.output.scores)
