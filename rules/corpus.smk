# Takes the input files; gives the corpus and an account of it.


rule claim_results:
    """Mark the results as made under Snakemake's present records. All else follows from this."""
    output:
        CLAIM,
    log:
        LOGS / "claim_results.log",
    benchmark:
        LOGS / "claim_results.tsv"
    localrule: True
    conda:
        "../envs/python.yaml"
    threads: 1
    resources:
        **requests_of("claim_results"),
    params:
        claims=lambda wildcards, output: os.path.dirname(output[0]),
    shell:
        "(rm -f {params.claims:q}/* && touch {output:q}) 2> {log:q}"


rule generate_demo:
    """Write a synthetic corpus with planted topics as PubMed XML, and its subject tree."""
    input:
        CLAIM,
    output:
        records=DEMO_RECORDS,
        tree=DEMO_TREE,
    log:
        LOGS / "generate_demo.log",
    localrule: True
    conda:
        "../envs/generator.yaml"
    threads: threads_for_input
    resources:
        **requests_of("generate_demo", size_of=lambda files: DEMO_MB * SETTINGS.demo.publications),
    params:
        publications=SETTINGS.demo.publications,
        seed=SETTINGS.seed,
        code=fingerprint("generate_demo"),
    message:
        "Generating a synthetic corpus"
    script:
        "../scripts/generate_demo.py"


rule read_records:
    """Stream a share of the files into tables of records, references and headings."""
    input:
        CLAIM,
        lambda wildcards: nameable(files_of_shard(wildcards)["files"]),
    output:
        records=directory(WORK / "records/{shard}"),
        checksums=WORK / "checksums/{shard}.json",
    log:
        LOGS / "read_records/{shard}.log",
    conda:
        "../envs/readers.yaml"
    threads: threads_for_input
    resources:
        **requests_of("read_records"),
    params:
        share=files_of_shard,
        code=fingerprint("read_records"),
    message:
        "Reading the records"
    script:
        "../scripts/read_records.py"


rule build_corpus:
    """Apply updates, merge the records of one work, and link references to works."""
    input:
        records=all_shards(rules.read_records.output.records, READING_SHARDS),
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
        "../envs/readers.yaml"
    threads: threads_for_input
    resources:
        **requests_of("build_corpus"),
    params:
        exclude=as_they_are(EXCLUDE and str(EXCLUDE)),
        stamps=as_they_are(stamps([EXCLUDE])),
        wos_alone=SETTINGS.corpus.wos_alone,
        code=fingerprint("build_corpus"),
    message:
        "Merging records and linking references"
    script:
        "../scripts/build_corpus.py"


rule account_for_input:
    """Say what each file held, and how complete the corpus is."""
    input:
        **rules.build_corpus.output,
        records=all_shards(rules.read_records.output.records, READING_SHARDS),
    output:
        table=RESULTS / "corpus/files.csv",
        summary=RESULTS / layout.ACCOUNT,
    log:
        LOGS / "account_for_input.log",
    conda:
        "../envs/readers.yaml"
    threads: 1
    resources:
        **requests_of("account_for_input"),
    params:
        skipped=as_they_are(INPUTS.skipped),
        code=fingerprint("account_for_input"),
    message:
        "Accounting for the input"
    script:
        "../scripts/account_for_input.py"
