"""Rank the measures on real corpora, and hold FUSED and others against the paper's best."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import polars as pl

from benchmarks.inputs import Inputs, Source, texts_of
from scifields.relatedness.keywords import keyword_vectors, weighted_keywords, with_is_in_text
from scifields.relatedness.measures import FUSED, MEASURES, SIDE_VARIANTS
from scifields.relatedness.network import normalise
from scifields.relatedness.top_k import top_k_product
from scifields.study.curves import Curve, curves_of, rank
from scifields.study.evaluation import accuracy_terms, granularity

PAPERS = [measure.name for measure in MEASURES]
DEFAULTS = [*PAPERS, FUSED.name]
SIDE = [measure.name for measure in SIDE_VARIANTS]
EMBEDDING = "MiniLM"
NEIGHBOURS, MAX_GRANULARITY = 20, 0.05
FEWEST_WITH_KEYWORDS = 500


def tables(inputs: Inputs) -> Iterator[str]:
    """Two tables with a column for each corpus: the default ranking, and the ratios."""
    sources = list(map(inputs.real, inputs.records))
    for cells_of in (_ranking, _ratios):
        columns = [dict(cells_of(source)) for source in sources]
        yield f"\n| | {' | '.join(source.name for source in sources)} |"
        yield "|---|" + "--:|" * len(sources)
        for row in dict.fromkeys(row for column in columns for row in column):
            yield f"| {row} | {' | '.join(column.get(row, '') for column in columns)} |"


def _ranking(source: Source) -> Iterator[tuple[str, str]]:
    ranking, plan = pl.read_csv(source.make("study") / "study/ranking.csv"), source.plan()
    yield "publications, criterion", f"{plan.publications:,}, {plan.criterion}"
    for measure, value, upper in ranking.select("measure", "relative_accuracy", "upper").rows():
        yield measure, f"{value:.3f} ± {upper - value:.3f}"


def _ratios(source: Source) -> Iterator[tuple[str, str]]:
    others = {"measures": DEFAULTS + SIDE, "own_measures": {EMBEDDING: str(_embedded(source))}}
    settings = {"results": source.settings["results"] + "-all", "study": others | {"repeats": 0}}
    results = source._replace(settings=source.settings | settings).make("study")
    curves = curves_of(pl.read_csv(results / "study/solutions.csv"))
    yield "FUSED", _over_the_papers_best(curves, FUSED.name)
    yield "FUSED, log grid", _over_the_papers_best(curves, FUSED.name, "relative_accuracy_log")
    unseen = _by_keywords_not_in_text(results)
    for measure in (FUSED.name, EMBEDDING) if unseen else ():
        yield f"{measure}, by keywords not in the text", _over_the_papers_best(unseen, measure)
    for measure in (EMBEDDING, *SIDE):
        yield measure, _over_the_papers_best(curves, measure)


def _over_the_papers_best(
    curves: Mapping[str, Curve], measure: str, column: str = "relative_accuracy"
) -> str:
    """In a ranking of the paper's ten and this one measure."""
    ranking = rank({name: curves[name] for name in [*PAPERS, measure]}, MAX_GRANULARITY).table
    values = dict(ranking.select("measure", column).rows())
    own = values.pop(measure, None)
    return f"{own / max(values.values()):.3f}" if own else "unranked"


def _embedded(source: Source) -> Path:
    from benchmarks.embedding import embed

    path = Path(source.settings["results"] + f"-{EMBEDDING}.parquet")
    if not path.exists():
        focal = pl.read_parquet(source.file("work/study/publications.parquet"), columns=["id"])
        table = pl.read_parquet(source.file("corpus/publications.parquet")).join(focal, "id")
        table.select("id", vector=embed(texts_of(table))).write_parquet(path)
    return path


def _by_keywords_not_in_text(results: Path) -> dict[str, Curve]:
    """The same clusters, judged only by what no text measure can have read."""
    corpus = pl.scan_parquet(results / "corpus/publications.parquet")
    focal = pl.read_parquet(results / "work/study/publications.parquet")
    keywords = with_is_in_text(weighted_keywords(corpus), corpus).filter(is_in_text=False)
    unseen = keywords.collect().join(focal, "id", "semi")
    if unseen["id"].n_unique() < FEWEST_WITH_KEYWORDS:
        return {}
    vectors = keyword_vectors(unseen, focal)
    criterion = normalise(top_k_product(vectors, vectors, NEIGHBOURS))
    curves = {}
    for file in (results / "study/clusters").iterdir():
        solutions = pl.read_parquet(file).drop("id").to_numpy().T
        accuracies = [accuracy_terms(criterion, solution).mean() for solution in solutions]
        curves[file.stem] = Curve.through(list(map(granularity, solutions)), accuracies)
    return curves
