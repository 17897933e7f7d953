from scifields.workflow.job import running

from scifields import matrices
from scifields.corpus.citations import Citations
from scifields.relatedness.citations import direct_links
from scifields.relatedness.tfidf import tfidf_vectors
from scifields.relatedness.top_k import product_at

with running(snakemake) as job:
    vectors = tfidf_vectors(matrices.load(job.input.counts))
    links = direct_links(Citations.load(job.input.citations))
    matrices.save(product_at(vectors, vectors, links, job.threads), *job.output.components)
