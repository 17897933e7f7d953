# Takes the input files; gives the corpus, the selected publications and the plan.


rule generate_demo:
    """Write a synthetic corpus with planted topics as PubMed XML, and its subject tree."""
    output:
        records=DEMO_RECORDS,
        tree=DEMO_TREE,
    log:
        LOGS / "generate_demo.log",
    conda:
        "../envs/core.yaml"
    params:
        publications=SETTINGS.demo.publications,
        seed=SETTINGS.seed,
        code=fingerprint("synthetic/*"),
    message:
        "Generating a synthetic corpus"
    script:
        "../scripts/generate_demo.py"


rule read_records:
    """Stream a share of the files into tables of records, references and headings."""
    input:
        nameable(FILES or [DEMO_RECORDS]),
    output:
        records=directory(WORK / "records/{shard}"),
    log:
        LOGS / "read_records/{shard}.log",
    conda:
        "../envs/core.yaml"
    threads: workflow.cores
    params:
        files=as_they_are(FILES or [DEMO_RECORDS]),
        stamps=as_they_are(stamps(FILES)),
        code=fingerprint("records/*"),
    message:
        "Reading the records"
    script:
        "../scripts/read_records.py"


rule build_corpus:
    """Apply updates, merge the records of one work, and link references to works."""
    input:
        records=all_shards(rules.read_records.output.records),
    output:
        publications=RESULTS / "corpus/publications.parquet",
        citations=RESULTS / "corpus/citations.parquet",
        headings=WORK / "headings.parquet",
        dropped=RESULTS / "corpus/dropped.csv",
    log:
        LOGS / "build_corpus.log",
    conda:
        "../envs/core.yaml"
    threads: workflow.cores
    params:
        code=fingerprint("corpus/*"),
    message:
        "Merging records and linking references"
    script:
        "../scripts/build_corpus.py"


rule corpus:
    input:
        rules.build_corpus.output,


rule filter_publications:
    """Run the funnel, and number the publications that pass it."""
    input:
        publications=rules.build_corpus.output.publications,
        citations=rules.build_corpus.output.citations,
        headings=rules.build_corpus.output.headings,
    output:
        publications=WORK / "{selection}/publications.parquet",
        citations=directory(WORK / "{selection}/citations"),
        funnel=RESULTS / "{selection}/funnel.csv",
        excluded=RESULTS / "{selection}/excluded.csv",
    log:
        LOGS / "filter_publications/{selection}.log",
    conda:
        "../envs/core.yaml"
    threads: workflow.cores
    params:
        criteria=SETTINGS.study.model_dump(
            include={"years", "types", "medline_only", "later_citers"}
        ),
        seed=SETTINGS.seed,
        code=fingerprint("corpus/*"),
    message:
        "Selecting publications"
    script:
        "../scripts/filter_publications.py"


checkpoint plan:
    """Decide the resolutions and the split into jobs. No other rule decides anything."""
    input:
        funnel=RESULTS / "study/funnel.csv",
    output:
        plan=PLAN,
    log:
        LOGS / "plan.log",
    conda:
        "../envs/core.yaml"
    params:
        study=SETTINGS.study.model_dump(include={"measures", "resolutions", "max_granularity"}),
        code=fingerprint("study/plan.py", "relatedness/measures.py"),
    message:
        "Planning the study"
    script:
        "../scripts/plan.py"
