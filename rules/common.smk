# The settings, paths and helper functions that the rules share.

import os
import sys
from datetime import date
from functools import partial
from pathlib import Path

from scifields import layout
from scifields.config import BEST
from scifields.errors import UserError
from scifields.layout import FIGURES, IMPACT_FIGURES, largest_in_mb, size_in_mb
from scifields.parallel import share_of
from scifields.planning.plan import Plan, shard_names, shard_of
from scifields.relatedness.measures import CRITERIA as CRITERION_NAMES
from scifields.relatedness.measures import (
    FUSED,
    FUSED_NEIGHBOURS,
    SOURCE_OF,
    SOURCES,
    measure_named,
)
from scifields.workflow import custody, memory, resources as costs
from scifields.workflow.fingerprint import fingerprint, version, versions_in_use
from scifields.workflow.inputs import find_inputs, previous_fields, stamps
from scifields.workflow.progress import closing_words
from scifields.workflow.record import withdraw_clusters
from scifields.workflow.resources import DEMO_MB, FEW_PUBLICATIONS, MANY_THREADS
from scifields.workflow.settings import validate

try:
    SETTINGS = validate(config)
    INPUTS = find_inputs(SETTINGS)
except UserError as error:
    sys.exit(f"error: {error}")

RESULTS = Path(SETTINGS.results).expanduser()
WORK = RESULTS / "work"
LOGS = RESULTS / "logs"
PLAN = RESULTS / layout.PLAN
BEST_MEASURE = WORK / "fields/best-measure.txt"
SELECTED = WORK / "{selection}/publications.parquet"
SELECTED_CITATIONS = WORK / "{selection}/citations"
CLAIM = RESULTS / custody.claim_of(Path(".snakemake"))

IS_DEMO = not INPUTS.files
DEMO_RECORDS = RESULTS / "demo/synthetic-pubmed.xml.gz"
DEMO_TREE = RESULTS / "demo/synthetic-tree.tsv"
FILES = INPUTS.files or [DEMO_RECORDS]
USERS_TREE, EXCLUDE, EDITS = map(
    SETTINGS.files().get, ["mesh_tree", "corpus.exclude", "fields.edits"]
)
PREVIOUS = previous_fields(SETTINGS)
CONTINUES_ITSELF = PREVIOUS and PREVIOUS.name == layout.LAST_HIERARCHY.name
OWN_FILES = {name: Path(file).expanduser() for name, file in SETTINGS.study.own_measures.items()}
TREE = DEMO_TREE if IS_DEMO and SETTINGS.mesh_tree == "download" else USERS_TREE

SHARDS = shard_names(SETTINGS.shards)
(WHOLE,) = shard_names(1)
READING_SHARDS = shard_names(min(SETTINGS.shards, len(FILES)))
SELECTION_KEYS = {"years", "types", "funnel", "later_citers", "outside_works"}
REPORTED_SETTINGS = {"seed", "clustering"}
CONDITION_KEYS = {"types", "years", "citations", "window", "exported"}
CONDITIONS = SETTINGS.impact.model_dump(include=CONDITION_KEYS) | {"this_year": date.today().year}
INTERVAL_KEYS = {"tops", "methods", "replicates", "share", "minimum", "blocks", "counting"}
IMPACT_TABLES = {name: SETTINGS.files().get(f"impact.{name}") for name in ("aliases", "baselines")}
CRITERIA = SETTINGS.study.model_dump(include=SELECTION_KEYS)

# Only a run on a cluster has a limit on its jobs. Snakemake's own --resources outranks the setting.
IS_LOCAL = workflow.is_main_process and workflow.resource_settings.nodes is None
if IS_LOCAL and workflow.global_resources.get("mem_mb").value is None:
    MEMORY_MB = SETTINGS.memory * memory.MB_IN_GIB if SETTINGS.memory else memory.machine_mb()
    workflow.register_resource("mem_mb", int(MEMORY_MB))
requests_of = partial(costs.requests_of, is_local=IS_LOCAL)


wildcard_constraints:
    selection="study|fields",
    shard=r"\d+-of-\d+",
    batch=r"[\w.-]+",
    measure=r"[\w.-]+",
    own="|".join(OWN_FILES) or "(?!)",
    criterion="|".join(CRITERION_NAMES),


def the_plan():
    """A rule that asks for the plan waits until the checkpoint has written it."""
    # A job on a cluster knows only its own rule, and starts only once the plan is there.
    return Plan.load(checkpoints.plan.get().output.plan if workflow.is_main_process else PLAN)


def after_the_plan(wildcards):
    """No file, since a change to the plan should rerun only the jobs whose parameters it changes."""
    the_plan()
    return []


def threads_for_input(wildcards):
    is_large = size_in_mb(INPUTS.files) > 5 or (IS_DEMO and SETTINGS.demo.publications > 10_000)
    return MANY_THREADS if is_large else 1


def threads_if_large(wildcards):
    """Small jobs are mostly start-up, so they do better side by side than on threads."""
    if wildcards.get("selection") == "study" or not PLAN.exists():
        return MANY_THREADS if PLAN.exists() and Plan.load(PLAN).is_large else 1
    # The jobs of the fields follow one another.
    return MANY_THREADS if Plan.load(PLAN).corpus >= FEW_PUBLICATIONS else 1


def threads_for_sweep(wildcards):
    """Snakemake cannot put off a rule's threads, so this must not wait for the plan."""
    most = threads_if_large(wildcards)
    return min(most, len(resolutions_of_shard(wildcards))) if most > 1 else 1


def environment_for(implementation, builtin):
    return f"../envs/{builtin if implementation == 'builtin' else implementation}.yaml"


def nameable(files):
    """Snakemake takes braces in an input for wildcards. The stamps still track such files."""
    return [file for file in files if file and "{" not in str(file)]


def as_they_are(values):
    """In a parameter that a function gives, braces are not taken for wildcards."""
    return lambda wildcards: values


def all_shards(path, shards=SHARDS):
    return expand(path, shard=shards, allow_missing=True)


def share_for(wildcards, items):
    return share_of(len(items), *shard_of(wildcards))


def files_of_shard(wildcards):
    share = share_for(wildcards, FILES)
    files = FILES[share.start : share.stop]
    return {
        "files": list(map(str, files)),
        "first": share.start,
        "named": sorted(map(str, set(INPUTS.named).intersection(files))),
        "stamps": [] if IS_DEMO else stamps(files),
    }


def resolutions_of_shard(wildcards):
    resolutions = the_plan().resolutions
    return [resolutions[place] for place in share_for(wildcards, resolutions)]


def measures_in_batch(wildcards):
    is_for_fields = wildcards.get("selection") == "fields"
    return [wildcards.batch] if is_for_fields else the_plan().batches[wildcards.batch]


def count_selected(wildcards):
    return the_plan().corpus if wildcards.selection == "fields" else the_plan().publications


def component_folders(names, shard="{shard}"):
    return [directory(WORK / f"{{selection}}/components/{name}/{shard}") for name in names]


def shards_of(component, selection="study"):
    shards = [WHOLE] if SOURCE_OF.get(component) in ("links", "cosines") else SHARDS
    return [WORK / f"{selection}/components/{component}/{shard}" for shard in shards]


def components_read_by(measures):
    return sorted({name for measure in measures for name in measure_named(measure).components})


def components_of_batch(wildcards):
    names = components_read_by(measures_in_batch(wildcards))
    return [shard for name in names for shard in shards_of(name, wildcards.selection)]


def criterion_components(wildcards):
    return shards_of(the_plan().criterion)


def criterion_note(wildcards):
    return WORK / f"study/{the_plan().criterion}.txt"


def bm25_if_planned(wildcards):
    return shards_of("BM25") if "BM25" in components_read_by(the_plan().measures) else []


def seeds(wildcards):
    return [SETTINGS.seed + repeat for repeat in range(1 + the_plan().repeats)]


def networks_to_match(wildcards):
    batches = the_plan().matching_batches[wildcards.batch]
    return expand(WORK / "study/networks/{batch}", batch=batches)


def all_matched_clusters(wildcards):
    return expand(WORK / "study/matched/{batch}", batch=the_plan().matching_batches)


def clusters_of_batch(wildcards):
    folder = WORK / f"study/clusters/{wildcards.batch}"
    return [folder / shard for shard in the_plan().sweep_shards]


def scores_of_measure(wildcards):
    return WORK / f"study/scores/{the_plan().batch_of[wildcards.measure]}"


def scores_of_all_batches(wildcards):
    return expand(WORK / "study/scores/{batch}", batch=the_plan().batches)


def published_clusters(wildcards):
    return expand(rules.publish_clusters.output.clusters, measure=the_plan().measures)


def settings_of_fields(wildcards):
    settings = SETTINGS.fields.model_dump(include={"measure", "counts", "sizes"})
    if settings["measure"] == BEST:
        if workflow.is_main_process:
            checkpoints.choose_best_measure.get()
        settings["measure"] = BEST_MEASURE.read_text()
    return settings


def after_the_choice(wildcards):
    settings_of_fields(wildcards)
    return []


def networks_for_fields(wildcards):
    """FUSED places the publications that another measure leaves out."""
    measures = {settings_of_fields(wildcards)["measure"], FUSED.name}
    return [WORK / f"fields/networks/{measure}" for measure in sorted(measures)]


def impact_table(name):
    return [WORK / f"impact/{name}.parquet"] if IMPACT_TABLES[name] else []


def fields_for_impact(wildcards):
    named = rules.name_fields.output
    return [named.hierarchy, named.fields] if the_plan().impact_needs_fields else []
