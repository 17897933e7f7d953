# Takes titles, abstracts and citations; gives each publication's neighbours by FUSED.


rule count_words:
    """Count the words, and the pairs of adjacent words, in a share of the publications."""
    input:
        **rules.extract_noun_phrases.input,
    output:
        words=directory(WORK / "{selection}/words/{shard}"),
    log:
        LOGS / "count_words/{selection}.{shard}.log",
    conda:
        "../envs/tables.yaml"
    threads: threads_if_large
    resources:
        **requests_of("count_words"),
    params:
        code=fingerprint("count_words"),
    message:
        "Counting words"
    script:
        "../scripts/count_words.py"


rule fuse_vectors:
    """Give each publication one vector of its words, pairs of words and citation links."""
    input:
        words=all_shards(rules.count_words.output.words),
        citations=SELECTED_CITATIONS,
    output:
        vectors=directory(WORK / "{selection}/vectors/FUSED"),
    log:
        LOGS / "fuse_vectors/{selection}.log",
    conda:
        "../envs/tables.yaml"
    threads: threads_if_large
    resources:
        **requests_of("fuse_vectors"),
    params:
        code=fingerprint("fuse_vectors"),
    message:
        "Fusing words and citations"
    script:
        "../scripts/fuse_vectors.py"


rule find_fused_neighbours:
    """The nearest neighbours among the publications that share a rare feature."""
    input:
        vectors=rules.fuse_vectors.output.vectors,
    output:
        components=component_folders(SOURCES["fused"]),
    log:
        LOGS / "find_fused_neighbours/{selection}.{shard}.log",
    conda:
        "../envs/kernels.yaml"
    threads: threads_if_large
    resources:
        **requests_of("find_fused_neighbours"),
    params:
        components=SOURCES["fused"],
        k=FUSED_NEIGHBOURS,
        code=fingerprint("find_fused_neighbours"),
    message:
        "Finding neighbours by FUSED"
    script:
        "../scripts/find_fused_neighbours.py"
