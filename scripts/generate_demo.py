from scifields.workflow.job import running

from scifields.synthetic.pubmed_xml import write_synthetic_corpus
from scifields.synthetic.subjects import subject_tree

with running(snakemake) as job:
    write_synthetic_corpus(
        job.output.records, job.params.publications, job.params.seed, job.threads
    )
    subject_tree().write_csv(job.output.tree, separator="\t")
