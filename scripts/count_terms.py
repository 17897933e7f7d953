from scifields.workflow.job import running

from scifields import matrices
from scifields.terms.matrix import count_matrix, scan_term_counts

with running(snakemake) as job:
    counts = count_matrix(scan_term_counts(job.input.terms), job.params.publications)
    matrices.save(counts, job.output.counts)
