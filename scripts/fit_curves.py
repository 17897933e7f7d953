from scifields.workflow.job import running

from scifields.results import write_csv
from scifields.study.curves import curves_of, rank, sample_curves
from scifields.study.evaluation import read_solutions

with running(snakemake) as job:
    solutions = read_solutions(job.input.scores, job.params.measures)
    curves = curves_of(solutions)
    ranking, unranked = rank(curves, job.params.max_granularity, job.params.unsupported)
    write_csv(solutions, job.output.solutions)
    write_csv(sample_curves(curves), job.output.curves)
    write_csv(ranking, job.output.ranking)
    write_csv(unranked, job.output.unranked)
