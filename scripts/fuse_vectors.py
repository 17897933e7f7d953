from scifields.workflow.job import running

from scifields import matrices
from scifields.corpus.citations import Citations
from scifields.relatedness.fused import fused_vectors

with running(snakemake) as job:
    blocks = [block for shard in job.input.words for block in shard.glob("[0-9]*")]
    vectors = fused_vectors(blocks, Citations.load(job.input.citations), job.threads)
    matrices.save(vectors, job.output.vectors)
