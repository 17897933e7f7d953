# Which parts a run makes, which files those are, and the care of the results folder.

PARTS = ["study", "fields", "impact"]
TARGETS = {
    "corpus": [],
    "simulate": [],
    "all_but_study": PARTS[1:],
    **{part: [part] for part in PARTS},
}
# A run without a report leaves an earlier one, unless it changes what that shows.
REPORTED_RULES = {"account_for_input", "plan", "fit_curves"}


def with_needs(parts, impact_needs_fields):
    needed = {*parts, *["fields"] * ("impact" in parts and impact_needs_fields)}
    needed.update(["study"] * ("fields" in needed and SETTINGS.fields.measure == BEST))
    return [part for part in PARTS if part in needed]


def parts_asked():
    targets = workflow.dag_settings.targets or ["all"]
    return [part for part in PARTS if any(part in TARGETS.get(name, PARTS) for name in targets)]


def parts_left_out(wildcards):
    return {part: why for part, why in the_plan().left_out.items() if part in parts_asked()}


def parts_made(wildcards=None):
    possible = [part for part in parts_asked() if part not in the_plan().left_out]
    return with_needs(possible, possible and the_plan().impact_needs_fields)


def if_made(part, files):
    def when_planned(wildcards):
        if part not in parts_made():
            return []
        return files(wildcards) if callable(files) else files

    return when_planned


def corpus_files():
    """Targets name these outright. Asked for only after the plan, they would not renew it."""
    return [CLAIM, *rules.build_corpus.output, *rules.account_for_input.output]


def files_of(part):
    """What a part publishes, but for the study's clusters, which the plan names."""
    makers = {
        "study": [rules.fit_curves, rules.compare_solutions, rules.draw_figures, rules.summarise],
        "fields": [rules.name_fields, rules.describe_fields],
        "impact": [rules.score_publications, rules.estimate_indicators, rules.draw_impact],
    }
    selection = [RESULTS / f"study/{name}.csv" for name in ("funnel", "excluded")]
    return selection * (part == "study") + [file for one in makers[part] for file in one.output]


def is_reported(parts):
    return "fields" in parts or "impact" in parts


def result_files(wildcards):
    if not parts_asked():
        return []
    # A part that is asked for by name, or that another needs, cannot be left out.
    required = {*workflow.dag_settings.targets, *parts_made()}
    if refused := sorted(required.intersection(the_plan().left_out)):
        return [WORK / f"refused/{refused[0]}"]
    files = [file for part in parts_made() for file in files_of(part)]
    files += published_clusters(wildcards) if "study" in parts_made() else []
    return files + [RESULTS / layout.REPORT] * is_reported(parts_made())


def limit_memory():
    """Tell the jobs what they have. The size of the demo is known at once."""
    os.environ[memory.LIMIT] = str(workflow.global_resources["mem_mb"].value)
    is_all_studied = "study" in parts_asked() and (IS_DEMO or not SETTINGS.study.years)
    if is_all_studied or "fields" in parts_asked():
        os.environ[memory.TAKES_ALL] = "1"
    if (is_all_studied and FUSED.name in SETTINGS.study.measures) or "fields" in parts_asked():
        os.environ[memory.FUSES_ALL] = "1"
    if IS_DEMO:
        count = SETTINGS.demo.publications
        memory.refuse_corpus_beyond_limit(*(count * one for one in memory.DEMO_RECORD))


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
    replaced = [file for job in sure for file in job.output]
    replaced += [RESULTS / layout.RECORD] * (set(workflow.dag_settings.targets) != {"simulate"})
    outdated = replaced + [RESULTS / layout.REPORT] * bool(names & REPORTED_RULES)
    if "build_corpus" in names:
        outdated += [file for part in PARTS for file in files_of(part)]
    wanted = [*replaced, *corpus_files(), *(rules.generate_demo.output if IS_DEMO else [])]
    parts = with_needs(parts_asked(), impact_needs_fields=True)  # which the plan may yet decide
    wanted += [file for part in parts for file in files_of(part)]
    wanted += [RESULTS / layout.REPORT] * is_reported(parts)
    if "study" in parts:
        measures = [*SETTINGS.study.all_measures, *CRITERION_NAMES]
        wanted += expand(rules.publish_clusters.output.clusters, measure=measures)
    custody.begin_run(RESULTS, results_among(wanted), results_among(outdated))
    if "build_corpus" in names:
        withdraw_clusters(RESULTS)
