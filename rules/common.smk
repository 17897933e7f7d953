# The settings, paths and helper functions that the rules share.

import os
import sys
from functools import partial
from pathlib import Path

from scifields.config import validate
from scifields.errors import UserError
from scifields.parallel import share_of
from scifields.relatedness.measures import CRITERIA as CRITERION_NAMES
from scifields.relatedness.measures import FUSED_NEIGHBOURS, SOURCE_OF, SOURCES, measure_named
from scifields.study.plan import Plan, shard_names, shard_of
from scifields.workflow import custody, layout, memory, resources as costs
from scifields.workflow.fingerprint import fingerprint, versions_in_use
from scifields.workflow.inputs import find_inputs, stamps
from scifields.workflow.layout import FIGURES, largest_in_mb, size_in_mb
from scifields.workflow.progress import closing_words
from scifields.workflow.record import withdraw_clusters
from scifields.workflow.resources import DEMO_MB, MANY_THREADS

try:
    SETTINGS = validate(config)
    INPUTS = find_inputs(SETTINGS)
except UserError as error:
    sys.exit(f"error: {error}")

RESULTS = Path(SETTINGS.results).expanduser()
WORK = RESULTS / "work"
LOGS = RESULTS / "logs"
PLAN = WORK / "plan.json"
CLAIM = RESULTS / custody.claim_of(Path(".snakemake"))

IS_DEMO = not INPUTS.files
DEMO_RECORDS = RESULTS / "demo/synthetic-pubmed.xml.gz"
DEMO_TREE = RESULTS / "demo/synthetic-tree.tsv"
FILES = INPUTS.files or [DEMO_RECORDS]
USERS_TREE, EXCLUDE = map(SETTINGS.files().get, ["mesh_tree", "corpus.exclude"])
OWN_FILES = {name: Path(file).expanduser() for name, file in SETTINGS.study.own_measures.items()}
TREE = DEMO_TREE if IS_DEMO and SETTINGS.mesh_tree == "download" else USERS_TREE

SHARDS = shard_names(SETTINGS.shards)
(WHOLE,) = shard_names(1)
READING_SHARDS = shard_names(min(SETTINGS.shards, len(FILES)))
SELECTION_KEYS = {"years", "types", "funnel", "later_citers", "outside_works"}
CRITERIA = SETTINGS.study.model_dump(include=SELECTION_KEYS)

# Only a run on a cluster has a limit on its jobs. Snakemake's own --resources outranks the setting.
IS_LOCAL = workflow.is_main_process and workflow.resource_settings.nodes is None
if IS_LOCAL and workflow.global_resources.get("mem_mb").value is None:
    MEMORY_MB = SETTINGS.memory * memory.MB_IN_GIB if SETTINGS.memory else memory.machine_mb()
    workflow.register_resource("mem_mb", int(MEMORY_MB))
requests_of = partial(costs.requests_of, is_local=IS_LOCAL)


wildcard_constraints:
    selection="study",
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
    return MANY_THREADS if PLAN.exists() and Plan.load(PLAN).is_large else 1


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
    return the_plan().batches[wildcards.batch]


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


def study_files():
    """What the study publishes, but for the clusters, which the plan names."""
    selection = [RESULTS / f"study/{name}.csv" for name in ("funnel", "excluded")]
    rules_ = rules.fit_curves, rules.compare_solutions, rules.draw_figures, rules.summarise
    return [*selection, *(file for one in rules_ for file in one.output)]


def parts(wildcards=None):
    """What this run was asked for."""
    return ["corpus"] if set(workflow.dag_settings.targets) == {"corpus"} else ["corpus", "study"]


def corpus_files():
    """Targets name these outright. Asked for only after the plan, they would not renew it."""
    return [CLAIM, *rules.build_corpus.output, *rules.account_for_input.output]


def study_files_if_asked(wildcards):
    return [*study_files(), *published_clusters(wildcards)] if "study" in parts() else []


def limit_memory():
    """Tell the jobs what they have. The size of the demo is known at once."""
    os.environ[memory.LIMIT] = str(workflow.global_resources["mem_mb"].value)
    if "study" in parts() and (IS_DEMO or not SETTINGS.study.years):
        os.environ[memory.STUDIES_ALL] = "1"
    if IS_DEMO:
        count = SETTINGS.demo.publications
        memory.refuse_corpus_beyond_limit(count, memory.TYPICAL_REFERENCES * count)


def results_among(files):
    return [Path(file) for file in files if layout.is_result(RESULTS, file)]


def take_custody():
    """Lock the results folder, and clear it of all results that this run outdates."""
    global LOCK
    LOCK = custody.LOCK_IS_HELD in os.environ or custody.lock(RESULTS)
    jobs = list(workflow.dag.needrun_jobs())
    names = {job.name for job in jobs}
    # While the plan is pending, it is not known whether the selection has to be made again.
    sure = [job for job in jobs if job.name != "filter_publications" or "plan" not in names]
    replaced = [*(file for job in sure for file in job.output), RESULTS / layout.RECORD]
    outdated = replaced + (study_files() if "build_corpus" in names else [])
    wanted = [*replaced, *corpus_files(), *(rules.generate_demo.output if IS_DEMO else [])]
    if "study" in parts():
        measures = [*SETTINGS.study.all_measures, *CRITERION_NAMES]
        wanted += study_files() + expand(rules.publish_clusters.output.clusters, measure=measures)
    custody.begin_run(RESULTS, results_among(wanted), results_among(outdated))
    if "build_corpus" in names:
        withdraw_clusters(RESULTS)
