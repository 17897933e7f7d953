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
        "../envs/core.yaml"
    params:
        criteria=CRITERIA,
        study=SETTINGS.study.model_dump(exclude=SELECTION_KEYS),
        code=fingerprint("study/plan*", "corpus/funnel.py", "relatedness/measures.py"),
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
        "../envs/core.yaml"
    threads: all_cores_if_large
    params:
        criteria=CRITERIA,
        needs=lambda wildcards: the_plan().needs,
        seed=SETTINGS.seed,
        code=fingerprint("corpus/*"),
    message:
        "Selecting publications"
    script:
        "../scripts/filter_publications.py"
