"""The memory and time that each rule asks for, from the size of its input."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

from scifields.study.plan import shard_of
from scifields.workflow.layout import size_in_mb

Request = Callable[..., int]

BASE_MB, BASE_MINUTES = 1_000, 10
MANY_THREADS = 64  # Snakemake lowers this to --cores, or to a profile's max-threads


class Cost(NamedTuple):
    """For each MB of input. A neighbour search also takes time in the square of it."""

    mb: float
    seconds: float
    quadratic_seconds: float = 0


# Above what the jobs took for 200,000 synthetic publications, and for 27,500 real ones.
COSTS = {
    "generate_demo": Cost(0, 0),
    "claim_results": Cost(0, 0),
    "read_records": Cost(0.01, 0.5),
    "build_corpus": Cost(24, 0.3),
    "account_for_input": Cost(1, 0.1),
    "plan": Cost(5, 0.1),
    "filter_publications": Cost(15, 0.5),
    "extract_noun_phrases": Cost(0.1, 1),
    "count_terms": Cost(8, 0.2),
    "find_citation_links": Cost(4, 0.1),
    "find_shared_citations": Cost(6, 0.2, 0.01),
    "find_bm25_neighbours": Cost(5, 0.2, 0.01),
    "obtain_mesh_tree": Cost(0, 0.1),
    "weigh_descriptors": Cost(14, 0.1),
    "weigh_keywords": Cost(4, 0.1),
    "find_criterion_neighbours": Cost(6, 0.2, 0.1),
    "normalise": Cost(4, 0.1),
    "cluster": Cost(4, 2),
    "measure_accuracy": Cost(2, 0.2),
    "publish_clusters": Cost(0, 0.1),
    "fit_curves": Cost(0, 0),
    "draw_figures": Cost(0, 0),
    "summarise": Cost(0.2, 0),
    "record_run": Cost(0, 0),
}
# How many times as long the stock libraries take.
SLOWNESS = {"builtin": 1, "spacy": 50, "rank_bm25": 10_000, "igraph": 10, "leidenalg": 150}


def memory_request(rule: str, input_mb: float, threads: int) -> int:
    # Each thread of a sweep holds networks of its own.
    copies = threads if rule == "cluster" else 1
    return math.ceil(BASE_MB + COSTS[rule].mb * copies * input_mb)


def requests_of(rule: str, implementation: str = "builtin") -> dict[str, Request]:
    """A rule's `resources`. Each retry asks for twice as much as the try before."""
    cost = COSTS[rule]

    def memory(wildcards: object, input: Iterable[str], threads: int, attempt: int) -> int:
        return memory_request(rule, size_in_mb(input), threads) * 2 ** (attempt - 1)

    def minutes(wildcards: dict[str, str], input: Iterable[str], attempt: int) -> int:
        size = size_in_mb(input)
        # A shard gets the whole input, and does a share of the work. Only files are dealt out.
        shards = 1 if rule == "read_records" else shard_of(wildcards)[1]
        seconds = (cost.seconds * size + cost.quadratic_seconds * size**2) / shards
        return math.ceil(BASE_MINUTES + SLOWNESS[implementation] * seconds / 60) * 2 ** (
            attempt - 1
        )

    return {"mem_mb": memory, "runtime": minutes}
