# Takes a user's table of pairs or vectors; gives each publication's neighbours by it.


rule read_own_measure:
    """Read the table, and match its ids with the selected publications."""
    input:
        lambda wildcards: nameable([OWN_FILES[wildcards.own]]),
        corpus=rules.build_corpus.output.publications,
        publications=SELECTED,
    output:
        table=directory(WORK / "{selection}/own/{own}"),
        unmatched=WORK / "{selection}/unmatched/{own}.parquet",
    log:
        LOGS / "read_own_measure/{selection}.{own}.log",
    # A faulty table should stop the run early, not after hours of other work.
    priority: 1
    conda:
        "../envs/readers.yaml"
    threads: threads_if_large
    resources:
        **requests_of("read_own_measure"),
    params:
        file=lambda wildcards: str(OWN_FILES[wildcards.own]),
        stamps=lambda wildcards: stamps([OWN_FILES[wildcards.own]]),
        code=fingerprint("read_own_measure"),
    message:
        "Reading {wildcards.own}"
    script:
        "../scripts/read_own_measure.py"


rule find_own_neighbours:
    """The nearest neighbours by the weights of pairs, or by the cosine of vectors."""
    input:
        table=rules.read_own_measure.output.table,
    output:
        components=component_folders(["{own}"]),
    log:
        LOGS / "find_own_neighbours/{selection}.{own}.{shard}.log",
    conda:
        "../envs/kernels.yaml"
    threads: threads_if_large
    resources:
        **requests_of("find_own_neighbours"),
    params:
        components=lambda wildcards: [wildcards.own],
        k=SETTINGS.relatedness.neighbours,
        code=fingerprint("find_own_neighbours"),
    message:
        "Finding neighbours by {wildcards.own}"
    script:
        "../scripts/find_own_neighbours.py"
