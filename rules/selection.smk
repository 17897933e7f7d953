# Takes the corpus; gives the plan and the selected publications.


checkpoint plan:
    """Decide the parts, measures, criterion, resolutions and jobs. No other rule decides anything."""
    input:
        publications=rules.build_corpus.output.publications,
        citations=rules.build_corpus.output.citations,
        headings=rules.build_corpus.output.headings,
        attributes=rules.build_corpus.output.attributes,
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
        conditions=CONDITIONS,
        impact={"field": SETTINGS.impact.field, "has_baselines": bool(SETTINGS.impact.baselines)},
        code=fingerprint("plan"),
    message:
        "Planning the work"
    script:
        "../scripts/plan.py"


rule filter_publications:
    """Run the funnel, and number the publications that pass it."""
    input:
        after_the_plan,
        publications=rules.build_corpus.output.publications,
        citations=rules.build_corpus.output.citations,
        headings=rules.build_corpus.output.headings,
    output:
        publications=SELECTED,
        citations=directory(SELECTED_CITATIONS),
        funnel=RESULTS / "{selection}/funnel.csv",
        excluded=RESULTS / "{selection}/excluded.csv",
    log:
        LOGS / "filter_publications/{selection}.log",
    wildcard_constraints:
        selection="study",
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


rule select_for_fields:
    """Number all publications: the fields need no funnel."""
    input:
        publications=rules.build_corpus.output.publications,
        citations=rules.build_corpus.output.citations,
    output:
        publications=WORK / "fields/publications.parquet",
        citations=directory(WORK / "fields/citations"),
        has_abstract=WORK / "fields/has_abstract.npy",
    log:
        LOGS / "select_for_fields.log",
    conda:
        "../envs/tables.yaml"
    threads: threads_for_input
    resources:
        **requests_of("select_for_fields"),
    params:
        seed=SETTINGS.seed,
        code=fingerprint("select_for_fields"),
    message:
        "Numbering the publications"
    script:
        "../scripts/select_for_fields.py"


rule refuse:
    """Say why a part that was asked for by name cannot be made."""
    output:
        WORK / "refused/{part}",
    log:
        LOGS / "refuse/{part}.log",
    priority: 1
    localrule: True
    conda:
        "../envs/python.yaml"
    threads: 1
    resources:
        **requests_of("refuse"),
    params:
        reason=lambda wildcards: the_plan().left_out[wildcards.part],
    script:
        "../scripts/refuse.py"
