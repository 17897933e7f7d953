import polars as pl

from scifields.relatedness.keywords import describe_keywords, weighted_keywords
from scifields.workflow.job import running

with running(snakemake) as job:
    keywords = weighted_keywords(pl.scan_parquet(job.input.corpus, glob=False))
    note = describe_keywords(keywords, pl.scan_parquet(job.input.publications, glob=False))
    job.output.note.write_text(note, "utf-8")
    keywords.write_parquet(job.output.keywords)
