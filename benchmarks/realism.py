"""How hard a corpus is to search: the synthetic one beside real ones."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from benchmarks.inputs import Inputs, Source, texts_of
from benchmarks.tagging import terms_in
from scifields.relatedness.mesh import CHECK_TAGS

SAMPLE = 20_000  # publications; all but the first figure are shares, which a sample estimates
FEWEST = 1_000
HEADER = (
    "\n| feature | corpus | for each publication | in the commonest | in the 10th | in the 100th "
    "| postings touched |\n|---|---|--:|--:|--:|--:|--:|"
)


def table(inputs: Inputs) -> Iterator[str]:
    real = [*inputs.records, *inputs.pubmed_files]
    synthetic = [inputs.synthetic(times) for times in (0.1, 5)]
    sources = [*map(inputs.real, real), *(_with_size(source) for source in synthetic)]
    features = {source.name: _features(source) for source in sources}
    yield HEADER
    for kind in ("terms", "MeSH descriptors", "references"):
        for corpus, kinds in features.items():
            if kinds[kind]["holder"].n_unique() >= FEWEST:
                yield f"| {kind} | {corpus} | {' | '.join(_figures(kinds[kind]))} |"


def _with_size(source: Source) -> Source:
    return source._replace(name=f"{source.settings['demo']['publications']:,} synthetic")


def _features(source: Source) -> dict[str, pl.DataFrame]:
    """The pairs (`holder`, `feature`) of a sample of the publications."""
    results = source.make("corpus")
    publications = pl.scan_parquet(results / "corpus/publications.parquet")
    ids = publications.select("id").collect()["id"].shuffle(seed=0).head(SAMPLE).implode()

    def pairs(path: str, holder: str, feature: str) -> pl.DataFrame:
        rows = pl.scan_parquet(results / path).select(holder=holder, feature=feature)
        return rows.filter(pl.col("holder").is_in(ids)).collect().unique()

    terms = terms_in(texts_of(publications.filter(pl.col("id").is_in(ids)).collect()))
    descriptors = pairs("work/headings.parquet", "id", "descriptor")
    return {
        "terms": terms.select(holder="text", feature="term").unique(),
        "MeSH descriptors": descriptors.filter(~pl.col("feature").is_in(list(CHECK_TAGS))),
        "references": pairs("corpus/citations.parquet", "citing", "cited"),
    }


def _figures(pairs: pl.DataFrame) -> list[str]:
    size = pairs["holder"].n_unique()
    holders = np.sort(pairs["feature"].unique_counts().to_numpy().astype(float))[::-1]
    # A query touches a posting for each feature that it shares with another publication.
    touched = holders @ (holders - 1) / size / (size - 1)
    shares = [f"{holders[place] / size:.2%}" for place in (0, 9, 99)]
    return [f"{len(pairs) / size:.1f}", *shares, f"{touched:.3f} N"]
