"""The memory and time that each rule asks for, from the size of its input."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

from scifields.layout import size_in_mb
from scifields.planning.plan import shard_of

Request = Callable[..., int]

BASE_MINUTES = 10
USUAL_REPLICATES = 1000
SNAKEMAKE_MB = 300  # on a cluster, two processes of Snakemake's live in each job
DEMO_MB = 1.25e-3  # for each publication, in the file that the demo writes
MANY_THREADS = 64  # Snakemake lowers this to --cores, or to a profile's max-threads
FEW_PUBLICATIONS = 2_000  # for which threads gain nothing


class Cost(NamedTuple):
    """Memory in MB, and time in seconds."""

    base: float
    per_mb: float = 0  # of input
    # Each thread has buffers of its own, which grow with the input until they are full.
    per_thread_and_mb: float = 0
    full_thread: float = math.inf
    seconds_per_mb: float = 0
    seconds_per_square_mb: float = 0  # of a neighbour search


class Library(NamedTuple):
    """How a stock library differs from the built-in step."""

    more_mb: float = 0
    more_per_mb: float = 0
    times_as_long: float = 1


# Memory is fitted to just above the peaks of synthetic corpora of 3,000 to 3 million publications
# and of three real ones, on one and two threads. Time is about three times what they took.
COSTS = {
    "generate_demo": Cost(500, 0.26, 28, 850, seconds_per_mb=0.3),
    "claim_results": Cost(10),
    "read_records": Cost(440, 0.08, 2.6, 80, seconds_per_mb=0.6),
    "build_corpus": Cost(270, 1.8, 5.4, 540, seconds_per_mb=0.4),
    "account_for_input": Cost(220, 0.14, seconds_per_mb=0.01),
    "plan": Cost(180, 0.45, 2.2, 420, seconds_per_mb=0.05),
    "filter_publications": Cost(190, 4.1, 3.5, 100, seconds_per_mb=0.2),
    "extract_noun_phrases": Cost(390, 0.6, 20, 400, seconds_per_mb=0.7),
    "count_terms": Cost(180, 4.7, 5.3, 270, seconds_per_mb=0.2),
    "find_citation_links": Cost(150, 3.7, seconds_per_mb=0.05),
    "find_shared_citations": Cost(250, 6.7, seconds_per_mb=0.2, seconds_per_square_mb=0.001),
    "find_bm25_neighbours": Cost(250, 3.2, 0.1, seconds_per_mb=0.3, seconds_per_square_mb=0.001),
    "weigh_links_by_tfidf": Cost(250, 3.2, seconds_per_mb=0.1),
    "read_own_measure": Cost(500, 6, seconds_per_mb=0.5),
    "find_own_neighbours": Cost(400, 3, seconds_per_mb=0.1, seconds_per_square_mb=0.005),
    "count_words": Cost(390, 0.6, 20, 400, seconds_per_mb=0.7),
    "fuse_vectors": Cost(180, 3, seconds_per_mb=0.2),
    "find_fused_neighbours": Cost(250, 2.6, 0.1, seconds_per_mb=1),
    "obtain_mesh_tree": Cost(280, seconds_per_mb=0.5),
    "weigh_descriptors": Cost(160, 8.8, 18, 90, seconds_per_mb=0.5),
    "weigh_keywords": Cost(200, 4, seconds_per_mb=0.2),
    "find_criterion_neighbours": Cost(250, 6, 0.2, seconds_per_mb=1, seconds_per_square_mb=0.01),
    "normalise": Cost(200, 4.5, seconds_per_mb=0.05),
    "cluster": Cost(250, 5.2, 1.4, 560, seconds_per_mb=5),
    "measure_accuracy": Cost(160, 3.4, seconds_per_mb=0.06),
    "publish_clusters": Cost(10, seconds_per_mb=0.1),
    "fit_curves": Cost(280),
    "compare_solutions": Cost(180, 4, seconds_per_mb=2),
    "draw_figures": Cost(320),
    "summarise": Cost(160, 0.3),
    "refuse": Cost(160),
    "select_for_fields": Cost(190, 4.1, 3.5, 100, seconds_per_mb=0.2),
    "choose_best_measure": Cost(160),
    "read_previous_fields": Cost(200, 1, seconds_per_mb=0.05),
    "read_field_edits": Cost(200),
    "build_hierarchy": Cost(300, 3, seconds_per_mb=1),
    "name_fields": Cost(450, 2.7, 8, 600, seconds_per_mb=0.2),
    "describe_fields": Cost(250, 2, seconds_per_mb=0.1),
    "read_impact_table": Cost(200, 20),
    "score_publications": Cost(280, 1.5, 55, 450, seconds_per_mb=0.2),
    "find_units": Cost(280, 3, 8, 200, seconds_per_mb=0.2),
    "estimate_indicators": Cost(400, 50, seconds_per_mb=2),
    "draw_impact": Cost(300),
    "run_simulations": Cost(600),
    "draw_simulations": Cost(300),
    "write_report": Cost(250, 8, seconds_per_mb=0.1),
    "record_run": Cost(200),
}
LIBRARIES = {
    "builtin": Library(),
    "spacy": Library(more_mb=450, times_as_long=80),
    "rank_bm25": Library(more_per_mb=40, times_as_long=20_000),
    "igraph": Library(more_per_mb=10, times_as_long=10),
    "leidenalg": Library(more_per_mb=15, times_as_long=150),
}


def memory_request(rule: str, input_mb: float, threads: int) -> float:
    cost = COSTS[rule]
    buffers = threads * min(cost.per_thread_and_mb * input_mb, cost.full_thread)
    return cost.base + cost.per_mb * input_mb + buffers


def requests_of(
    rule: str,
    implementation: str = "builtin",
    *,
    is_local: bool,
    size_of: Callable[[Iterable[str]], float] = size_in_mb,
    replicates: int = USUAL_REPLICATES,
) -> dict[str, Request]:
    """A rule's `resources`. Each retry asks for twice as much as the try before."""
    cost, library = COSTS[rule], LIBRARIES[implementation]

    def memory(wildcards: object, input: Iterable[str], threads: int, attempt: int) -> int:
        size = size_of(input)
        needed = memory_request(rule, size, threads) + library.more_mb + library.more_per_mb * size
        return math.ceil(needed + (0 if is_local else SNAKEMAKE_MB)) * 2 ** (attempt - 1)

    def minutes(wildcards: dict[str, str], input: Iterable[str], attempt: int) -> int:
        size = size_of(input)
        # A shard gets the whole input, and does a share of the work. Only files are dealt out.
        shards = 1 if rule == "read_records" else shard_of(wildcards)[1]
        seconds = (cost.seconds_per_mb * size + cost.seconds_per_square_mb * size**2) / shards
        seconds *= max(replicates / USUAL_REPLICATES, 1)
        return math.ceil(BASE_MINUTES + library.times_as_long * seconds / 60) * 2 ** (attempt - 1)

    return {"mem_mb": memory, "runtime": minutes}
