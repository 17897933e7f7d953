import json

from scifields.workflow.job import running

from scifields.results import write_csv
from scifields.study.agreement import matching_resolutions
from scifields.study.curves import curves_of, rank, sample_curves
from scifields.study.evaluation import first_run, read_parts, read_solutions
from scifields.study.uncertainty import with_intervals

with running(snakemake) as job:
    all_runs = read_solutions(job.input.scores, job.params.measures)
    solutions = first_run(all_runs)
    curves = curves_of(solutions)
    ranking, unranked = rank(curves, job.params.max_granularity, job.params.unsupported)
    ranking = with_intervals(ranking, all_runs, read_parts(job.input.scores), job.params.seed)
    write_csv(solutions, job.output.solutions)
    write_csv(sample_curves(curves), job.output.curves)
    write_csv(ranking, job.output.ranking)
    write_csv(unranked, job.output.unranked)
    job.output.matched.write_text(json.dumps(matching_resolutions(solutions, ranking)))
