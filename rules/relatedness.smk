# Takes citations and terms; gives a network for each measure.
# The costly components are computed once, and `normalise` combines them into measures.


rule find_citation_links:
    """The links of DC and EDC."""
    input:
        citations=SELECTED_CITATIONS,
    output:
        components=component_folders(SOURCES["links"], WHOLE),
    log:
        LOGS / "find_citation_links/{selection}.log",
    conda:
        "../envs/tables.yaml"
    threads: 1
    resources:
        **requests_of("find_citation_links"),
    params:
        components=SOURCES["links"],
        code=fingerprint("find_citation_links"),
    message:
        "Finding direct citations"
    script:
        "../scripts/find_citation_links.py"


rule find_shared_citations:
    """The nearest neighbours by BC, by CC and by their sum."""
    input:
        citations=SELECTED_CITATIONS,
    output:
        components=component_folders(SOURCES["shared"]),
    log:
        LOGS / "find_shared_citations/{selection}.{shard}.log",
    conda:
        "../envs/kernels.yaml"
    threads: threads_if_large
    resources:
        **requests_of("find_shared_citations"),
    params:
        k=SETTINGS.relatedness.neighbours,
        components=SOURCES["shared"],
        code=fingerprint("find_shared_citations"),
    message:
        "Finding neighbours by shared references and citers"
    script:
        "../scripts/find_shared_citations.py"


rule find_bm25_neighbours:
    """The nearest neighbours by BM25, and BM25 on the citation links."""
    input:
        counts=rules.count_terms.output.counts,
        citations=SELECTED_CITATIONS,
    output:
        components=component_folders(SOURCES["text"]),
    log:
        LOGS / "find_bm25_neighbours/{selection}.{shard}.log",
    conda:
        environment_for(SETTINGS.text.bm25, "kernels")
    threads: threads_if_large
    resources:
        **requests_of("find_bm25_neighbours", SETTINGS.text.bm25),
    params:
        k=SETTINGS.relatedness.neighbours,
        backend=SETTINGS.text.bm25,
        k1=SETTINGS.text.k1,
        b=SETTINGS.text.b,
        components=SOURCES["text"],
        code=fingerprint("find_bm25_neighbours", SETTINGS.text.bm25),
    message:
        "Finding neighbours by BM25"
    script:
        "../scripts/find_bm25_neighbours.py"


rule weigh_links_by_tfidf:
    """The TF-IDF cosine of the two publications of each citation link."""
    input:
        **rules.find_bm25_neighbours.input,
    output:
        components=component_folders(SOURCES["cosines"], WHOLE),
    log:
        LOGS / "weigh_links_by_tfidf/{selection}.log",
    conda:
        "../envs/kernels.yaml"
    threads: threads_if_large
    resources:
        **requests_of("weigh_links_by_tfidf"),
    params:
        code=fingerprint("weigh_links_by_tfidf"),
    message:
        "Weighing citation links by their texts"
    script:
        "../scripts/weigh_links_by_tfidf.py"


rule normalise:
    """Combine components into measures, scale rows to sum to 1, and add both directions."""
    input:
        components=components_of_batch,
    output:
        networks=directory(WORK / "{selection}/networks/{batch}"),
    log:
        LOGS / "normalise/{selection}.{batch}.log",
    conda:
        "../envs/kernels.yaml"
    threads: threads_if_large
    resources:
        **requests_of("normalise"),
    params:
        measures=measures_in_batch,
        k=SETTINGS.relatedness.neighbours,
        code=fingerprint("normalise"),
    message:
        "Building networks: {params.measures}"
    script:
        "../scripts/normalise.py"
