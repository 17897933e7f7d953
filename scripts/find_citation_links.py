from scifields.workflow.job import running

from scifields import matrices
from scifields.corpus.citations import Citations
from scifields.relatedness.citations import direct_links, extended_links

with running(snakemake) as job:
    citations = Citations.load(job.input.citations)
    matrices.save(direct_links(citations), job.components["DC"])
    matrices.save(extended_links(citations), job.components["EDC"])
