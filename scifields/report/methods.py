"""A paragraph on this run's methods that can go into a paper, and its references."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import polars as pl

from scifields.relatedness.measures import FUSED, FUSED_NEIGHBOURS, Kind, measure_named
from scifields.results import listing

REFERENCES = {
    "Ahlgren": "Ahlgren, P., Chen, Y., Colliander, C., & van Eck, N. J. (2020). Enhancing direct "
    "citations: A comparison of relatedness measures for community detection in a large set of "
    "PubMed publications. Quantitative Science Studies, 1(2), 714–729.",
    "Sağlam": "Sağlam and Friggens (2018). Cut your bootstraps: Use a jackknife. STI 2018.",
    "Sjögårde": "Sjögårde, P., Ahlgren, P., & Waltman, L. (2021). Algorithmic labeling in "
    "hierarchical classifications of publications: Evaluation of bibliographic fields and term "
    "weighting approaches. Journal of the Association for Information Science and Technology, "
    "72(7), 853–869.",
    "Traag": "Traag, V. A., Waltman, L., & van Eck, N. J. (2019). From Louvain to Leiden: "
    "Guaranteeing well-connected communities. Scientific Reports, 9, 5233.",
    "Waltman and": "Waltman, L., & van Eck, N. J. (2012). A new methodology for constructing a "
    "publication-level classification system of science. Journal of the American Society for "
    "Information Science and Technology, 63(12), 2378–2392.",
}


class Run(NamedTuple):
    config: Mapping[str, Any]
    version: str
    left_out: Mapping[str, str]
    is_synthetic: bool


def references_in(paragraph: str) -> list[str]:
    return [reference for author, reference in REFERENCES.items() if author in paragraph]


def of_fields(facts: Mapping[str, Any], run: Run) -> Iterator[str]:
    clustering, measure = run.config["clustering"], measure_named(facts["measure"])
    yield f"We classified {facts['publications']:,} publications with scifields {run.version}."
    if measure == FUSED:
        yield (
            f"Each was linked to the {FUSED_NEIGHBOURS} most related by the measure FUSED, which "
            "adds the TF-IDF cosines of words and word pairs in titles and abstracts to that of "
            "citation links."
        )
    elif measure.kind == Kind.OWN:
        yield f"Their relatedness was given by our own measure, {measure.name}."
    else:
        yield f"Their relatedness was measured by {measure.name} (Ahlgren et al., 2020)."
    resolutions = [f"{resolution:.2g}" for resolution in reversed(facts["resolutions"])]
    yield (
        "The network was clustered with the Leiden algorithm (Traag et al., 2019) under the "
        f"Constant Potts Model, with {clustering['iterations']} iterations and seed "
        f"{run.config['seed']}. Following Waltman and van Eck (2012), small clusters were merged, "
        f"and the fields of each level were clustered to give the next. The resolution of each "
        f"level, from the finest, was {listing(resolutions)}, which gave "
        f"{listing([f'{count:,}' for count in reversed(facts['counts'])])} fields."
    )
    yield (
        "Labels were chosen automatically from noun phrases and author keywords, by their "
        "frequency and specificity (Sjögårde et al., 2021)."
    )
    if facts["is_update"]:
        yield "Fields that continue an earlier classification kept their labels."
    if facts["is_edited"]:
        yield "We then renamed or merged some fields."


def of_study(ranking: pl.DataFrame, funnel: pl.DataFrame) -> Iterator[str]:
    step, count = funnel.row(-1)
    yield (
        f"Following Ahlgren et al. (2020), we compared {len(ranking)} relatedness measures on "
        f"{count:,} publications by the agreement of their clusters with "
        f"{step.removeprefix('with ')}."
    )


def of_impact(facts: Mapping[str, Any], run: Run) -> Iterator[str]:
    left_out = "one" if facts["share"] == "one" else f"{100 * facts['share']:g}%"
    intervals = {
        "jackknife": f"stability intervals from the delete-{left_out} jackknife",
        "subsample": f"stability intervals from subsampling that leaves out {left_out}",
        "bootstrap": "confidence intervals from a bootstrap of fixed scores",
        "full-bootstrap": "confidence intervals from a bootstrap of the whole population",
    }
    yield (
        f"Citation impact was measured with scifields {run.version} by PP(top 10%), with "
        f"fractional ties, and by MNCS, within field, year and document type. {facts['caption']} "
        f"We give 95% {listing([intervals[method] for method in facts['methods']])}, with "
        f"{facts['replicates']:,} replicates and seed {run.config['seed']} "
        "(Sağlam and Friggens, 2018)."
    )
