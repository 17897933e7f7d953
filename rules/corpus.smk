# Takes the input files; gives the corpus and an account of it.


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
        nameable(INPUTS.files or [DEMO_RECORDS]),
    output:
        records=directory(WORK / "records/{shard}"),
    log:
        LOGS / "read_records/{shard}.log",
    conda:
        "../envs/core.yaml"
    threads: workflow.cores
    params:
        files=as_they_are(INPUTS.files or [DEMO_RECORDS]),
        named=as_they_are(INPUTS.named),
        stamps=as_they_are(stamps(INPUTS.files)),
        code=fingerprint("records/*"),
    message:
        "Reading the records"
    script:
        "../scripts/read_records.py"


rule build_corpus:
    """Apply updates, merge the records of one work, and link references to works."""
    input:
        records=all_shards(rules.read_records.output.records),
        exclude=nameable([EXCLUDE]),
    output:
        publications=RESULTS / "corpus/publications.parquet",
        citations=RESULTS / "corpus/citations.parquet",
        headings=WORK / "headings.parquet",
        attributes=RESULTS / "corpus/attributes.parquet",
        dropped=RESULTS / "corpus/dropped.csv",
        facts=WORK / "facts.json",
    log:
        LOGS / "build_corpus.log",
    conda:
        "../envs/core.yaml"
    threads: workflow.cores
    params:
        exclude=as_they_are(EXCLUDE),
        stamps=as_they_are(stamps([EXCLUDE])),
        wos_alone=SETTINGS.corpus.wos_alone,
        code=fingerprint("corpus/*"),
    message:
        "Merging records and linking references"
    script:
        "../scripts/build_corpus.py"


rule account_for_input:
    """Say what each file held, and how complete the corpus is."""
    input:
        **rules.build_corpus.output,
        records=all_shards(rules.read_records.output.records),
    output:
        table=RESULTS / "corpus/files.csv",
        summary=RESULTS / ACCOUNT,
    log:
        LOGS / "account_for_input.log",
    conda:
        "../envs/core.yaml"
    params:
        skipped=as_they_are(INPUTS.skipped),
        code=fingerprint("corpus/account.py"),
    message:
        "Accounting for the input"
    script:
        "../scripts/account_for_input.py"


rule corpus:
    input:
        rules.build_corpus.output,
        rules.account_for_input.output,
