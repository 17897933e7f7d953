# Takes a network of all publications; gives a labelled hierarchy of fields.


checkpoint choose_best_measure:
    """Name the study's winner, if the fields are to come from that."""
    input:
        ranking=rules.fit_curves.output.ranking,
    output:
        measure=BEST_MEASURE,
    log:
        LOGS / "choose_best_measure.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    threads: 1
    resources:
        **requests_of("choose_best_measure"),
    params:
        code=fingerprint("choose_best_measure"),
    message:
        "Choosing the best measure"
    script:
        "../scripts/choose_best_measure.py"


rule read_previous_fields:
    """Match the publications with those of earlier results."""
    input:
        corpus=rules.build_corpus.output.publications,
        publications=rules.select_for_fields.output.publications,
    output:
        previous=directory(WORK / "fields/previous"),
    log:
        LOGS / "read_previous_fields.log",
    priority: 1
    conda:
        "../envs/tables.yaml"
    threads: 1
    resources:
        **requests_of("read_previous_fields"),
    params:
        stored=as_they_are(str(PREVIOUS)),
        stamps=as_they_are([] if CONTINUES_ITSELF else stamps([PREVIOUS])),
        code=fingerprint("read_previous_fields"),
    message:
        "Reading the previous fields"
    script:
        "../scripts/read_previous_fields.py"


rule read_field_edits:
    """Read the user's renames and merges."""
    input:
        CLAIM,
        nameable([EDITS]),
    output:
        edits=WORK / "fields/edits.json",
    log:
        LOGS / "read_field_edits.log",
    priority: 1
    localrule: True
    conda:
        "../envs/readers.yaml"
    threads: 1
    resources:
        **requests_of("read_field_edits"),
    params:
        file=as_they_are(str(EDITS)),
        stamps=as_they_are(stamps([EDITS])),
        code=fingerprint("read_field_edits"),
    message:
        "Reading your edits of the fields"
    script:
        "../scripts/read_field_edits.py"


rule build_hierarchy:
    """Cluster from fine to coarse, merge small clusters, and place what is left."""
    input:
        networks=networks_for_fields,
        citations=rules.select_for_fields.output.citations,
        has_abstract=rules.select_for_fields.output.has_abstract,
        previous=[rules.read_previous_fields.output.previous] if PREVIOUS else [],
    output:
        found=WORK / "fields/found.npz",
    log:
        LOGS / "build_hierarchy.log",
    conda:
        environment_for(SETTINGS.clustering.optimiser, "kernels")
    threads: threads_if_large
    resources:
        **requests_of("build_hierarchy", SETTINGS.clustering.optimiser),
    params:
        settings=settings_of_fields,
        optimiser=SETTINGS.clustering.optimiser,
        iterations=SETTINGS.clustering.iterations,
        seed=SETTINGS.seed,
        code=fingerprint("build_hierarchy", SETTINGS.clustering.optimiser),
    message:
        "Finding the fields"
    script:
        "../scripts/build_hierarchy.py"


rule name_fields:
    """Give the fields their ids and labels, and apply the edits."""
    input:
        after_the_choice,
        **rules.read_previous_fields.input,
        found=rules.build_hierarchy.output.found,
        previous=[rules.read_previous_fields.output.previous] if PREVIOUS else [],
        edits=[rules.read_field_edits.output.edits] if EDITS else [],
    output:
        hierarchy=RESULTS / layout.HIERARCHY,
        changes=RESULTS / "fields/changes.csv",
        fields=WORK / "fields/fields.parquet",
    log:
        LOGS / "name_fields.log",
    conda:
        "../envs/tables.yaml"
    threads: threads_if_large
    resources:
        **requests_of("name_fields"),
    params:
        settings=settings_of_fields,
        code=fingerprint("name_fields"),
    message:
        "Labelling the fields"
    script:
        "../scripts/name_fields.py"


rule describe_fields:
    """Write the tables of the fields, their summary, and the files for VOSviewer."""
    input:
        **rules.read_previous_fields.input,
        **rules.name_fields.output,
        found=rules.build_hierarchy.output.found,
        networks=networks_for_fields,
        citations=rules.select_for_fields.output.citations,
    output:
        assignments=RESULTS / "fields/assignments.csv",
        fields=RESULTS / "fields/fields.csv",
        years=RESULTS / "fields/years.csv",
        examples=RESULTS / "fields/examples.csv",
        map=RESULTS / "fields/vosviewer_map.txt",
        network=RESULTS / "fields/vosviewer_network.txt",
        summary=RESULTS / layout.FIELDS_SUMMARY,
        for_report=directory(WORK / "fields/for_report"),
    log:
        LOGS / "describe_fields.log",
    conda:
        "../envs/tables.yaml"
    threads: threads_if_large
    resources:
        **requests_of("describe_fields"),
    params:
        code=fingerprint("describe_fields"),
    message:
        "Describing the fields"
    script:
        "../scripts/describe_fields.py"
