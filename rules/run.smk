# Takes all results; gives the record of the run and the targets, and looks after the folder.


onstart:
    try:
        if IS_LOCAL:
            limit_memory()
        take_custody()
    except UserError as error:
        sys.exit(f"error: {error}")


onsuccess:
    if parts_asked() and any(job.name == "record_run" for job in workflow.dag.finished_jobs):
        print(closing_words(RESULTS), file=sys.stderr)


onerror:
    failure = RESULTS / layout.FAILURE
    if failure.exists():
        print(f"error: {failure.read_text('utf-8')}", file=sys.stderr)


rule record_run:
    """Write run.json last, so that it is there only while all results are current."""
    input:
        corpus_files(),
        result_files,
        checksums=all_shards(rules.read_records.output.checksums, READING_SHARDS),
    output:
        record=RESULTS / layout.RECORD,
    log:
        LOGS / "record_run.log",
    localrule: True
    conda:
        "../envs/python.yaml"
    threads: 1
    resources:
        **requests_of("record_run"),
    params:
        parts=lambda wildcards: ["corpus", *parts_made()],
        left_out=lambda wildcards: parts_left_out(wildcards) if parts_asked() else {},
        config=as_they_are(SETTINGS.model_dump(mode="json", exclude={"fetch"})),
        versions=versions_in_use(),
        other_inputs=as_they_are(list(map(str, SETTINGS.files().values()))),
        measures=lambda wildcards: the_plan().measures if "study" in parts_made() else None,
        code=fingerprint("record_run"),
    message:
        "Recording the run"
    script:
        "../scripts/record_run.py"


rule corpus:
    input:
        corpus_files(),
        rules.record_run.output,


rule study:
    input:
        corpus_files(),
        result_files,
        rules.record_run.output,


use rule study as fields


use rule study as impact


use rule study as all_but_study
