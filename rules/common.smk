# The settings, paths and helper functions that the rules share.

import sys
from pathlib import Path

from scifields.config import validate
from scifields.errors import UserError
from scifields.relatedness.measures import measure_named
from scifields.study.plan import Plan
from scifields.workflow.fingerprint import fingerprint
from scifields.workflow.inputs import find_inputs, stamps
from scifields.workflow.layout import ACCOUNT, FAILURE, SUMMARY
from scifields.workflow.progress import closing_words

try:
    SETTINGS = validate(config)
    INPUTS = find_inputs(SETTINGS)
except UserError as error:
    sys.exit(f"error: {error}")

RESULTS = Path(SETTINGS.results).expanduser()
WORK = RESULTS / "work"
LOGS = RESULTS / "logs"
FAILURE_NOTE = RESULTS / FAILURE
PLAN = WORK / "plan.json"
SHARDS = [f"{shard + 1}-of-{SETTINGS.shards}" for shard in range(SETTINGS.shards)]

IS_DEMO = not INPUTS.files
DEMO_RECORDS = RESULTS / "demo/synthetic-pubmed.xml.gz"
DEMO_TREE = RESULTS / "demo/synthetic-tree.tsv"
USERS_TREE, EXCLUDE = map(SETTINGS.files().get, ["mesh_tree", "corpus.exclude"])
TREE = DEMO_TREE if IS_DEMO and SETTINGS.mesh_tree == "download" else USERS_TREE
SELECTION_KEYS = {"years", "types", "funnel", "later_citers", "outside_works"}
CRITERIA = SETTINGS.study.model_dump(include=SELECTION_KEYS)


wildcard_constraints:
    selection="study",
    shard=r"\d+-of-\d+",
    repeat=r"\d+",
    batch=r"[\w.-]+",
    measure=r"[\w.-]+",


onstart:
    FAILURE_NOTE.unlink(missing_ok=True)


onsuccess:
    if any(rules.summarise.output.summary in job.input for job in workflow.dag.targetjobs):
        print(closing_words(RESULTS), file=sys.stderr)


onerror:
    if FAILURE_NOTE.exists():
        print(f"error: {FAILURE_NOTE.read_text('utf-8')}", file=sys.stderr)


def the_plan():
    """A rule that asks for the plan waits until the checkpoint has written it."""
    return Plan.load(checkpoints.plan.get().output.plan)


def after_the_plan(wildcards):
    """No file, since a change to the plan should rerun only the jobs whose parameters it changes."""
    the_plan()
    return []


def all_cores_if_large(wildcards):
    """Small jobs are mostly start-up, so they do better side by side than on threads."""
    return workflow.cores if PLAN.exists() and Plan.load(PLAN).is_large else 1


def nameable(files):
    """Snakemake takes braces in an input for wildcards. The stamps still track such files."""
    return [file for file in files if file and "{" not in str(file)]


def as_they_are(values):
    """In a parameter that a function gives, braces are not taken for wildcards."""
    return lambda wildcards: values


def all_shards(path):
    return expand(path, shard=SHARDS, allow_missing=True)


def measures_in_batch(wildcards):
    return the_plan().batches[wildcards.batch]


def components_of_batch(wildcards):
    sources = {
        source for name in measures_in_batch(wildcards) for source in measure_named(name).sources
    }
    return [path for source in sorted(sources) for path in components(source, wildcards.selection)]


def components(source, selection="study"):
    folder = WORK / f"{selection}/components/{source}"
    return [folder] if source == "links" else all_shards(folder / "{shard}")


def criterion_components(wildcards):
    return components(measure_named(the_plan().criterion).family)


def criterion_note(wildcards):
    return WORK / f"{measure_named(the_plan().criterion).family}.txt"


def clusters_of_measure(wildcards):
    return WORK / f"study/clusters/{the_plan().batch_of[wildcards.measure]}/0"


def scores_of_all_batches(wildcards):
    return expand(WORK / "study/scores/{batch}/0", batch=the_plan().batches)


def published_clusters(wildcards):
    return expand(RESULTS / "study/clusters/{measure}.parquet", measure=the_plan().batch_of)


def text_components_if_planned(wildcards):
    is_planned = any("text" in measure_named(name).sources for name in the_plan().batch_of)
    return components("text") if is_planned else []


def environment_for(implementation):
    return "../envs/core.yaml" if implementation == "builtin" else "../envs/reference.yaml"
