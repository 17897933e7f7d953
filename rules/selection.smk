# Takes the corpus; gives the plan and the selected publications.


checkpoint plan:
    """Decide the measures, criterion, resolutions and jobs. No other rule decides anything."""
    input:
        publications=rules.build_corpus.output.publications,
        citations=rules.build_corpus.output.citations,
        headings=rules.build_corpus.output.headings,
    output:
        plan=PLAN,
    log:
        LOGS / "plan.log",
    conda:
        "../envs/tables.yaml"
    threads: 1
    resources:
        **requests_of("plan"),
    params:
        criteria=CRITERIA,
        measures=SETTINGS.study.all_measures,
        study=SETTINGS.study.model_dump(exclude={*SELECTION_KEYS, "measures", "own_measures"}),
        shards=SETTINGS.shards,
        code=fingerprint("plan"),
    message:
        "Planning the study"
    script:
        "../scripts/plan.py"


rule filter_publications:
    """Run the funnel, and number the publications that pass it."""
    input:
        after_the_plan,
        **rules.plan.input,
    output:
        publications=WORK / "{selection}/publications.parquet",
        citations=directory(WORK / "{selection}/citations"),
        funnel=RESULTS / "{selection}/funnel.csv",
        excluded=RESULTS / "{selection}/excluded.csv",
    log:
        LOGS / "filter_publications/{selection}.log",
    conda:
        "../envs/tables.yaml"
    threads: threads_if_large
    resources:
        **requests_of("filter_publications"),
    params:
        criteria=CRITERIA,
        needs=lambda wildcards: the_plan().needs,
        seed=SETTINGS.seed,
        code=fingerprint("filter_publications"),
    message:
        "Selecting publications"
    script:
        "../scripts/filter_publications.py"
