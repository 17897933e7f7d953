# Takes MeSH headings or author keywords; gives each publication's neighbours by them.


rule obtain_mesh_tree:
    """Read the MeSH tree, or download it. It runs locally, since compute nodes may be offline."""
    input:
        CLAIM,
        nameable([TREE]),
    output:
        tree=WORK / "mesh_tree.parquet",
        name=WORK / "mesh_tree.txt",
    log:
        LOGS / "obtain_mesh_tree.log",
    # A failed download should stop the run early, not after hours of other work.
    priority: 1
    localrule: True
    conda:
        "../envs/mesh_tree.yaml"
    threads: 1
    resources:
        **requests_of("obtain_mesh_tree"),
    params:
        tree=as_they_are(str(TREE or SETTINGS.mesh_tree)),
        year=SETTINGS.mesh_year,
        server=SETTINGS.mesh_server,
        stamps=as_they_are(stamps([USERS_TREE])),
        code=fingerprint("obtain_mesh_tree"),
    message:
        "Getting the MeSH tree"
    script:
        "../scripts/obtain_mesh_tree.py"


rule weigh_descriptors:
    """Give each publication its vector of MeSH headings, weighted by information content."""
    input:
        **rules.obtain_mesh_tree.output,
        publications=SELECTED,
        headings=rules.build_corpus.output.headings,
    output:
        vectors=directory(WORK / "{selection}/vectors/MeSH"),
        note=WORK / "{selection}/MeSH.txt",
    log:
        LOGS / "weigh_descriptors/{selection}.log",
    conda:
        "../envs/tables.yaml"
    threads: threads_if_large
    resources:
        **requests_of("weigh_descriptors"),
    params:
        code=fingerprint("weigh_descriptors"),
    message:
        "Weighing MeSH descriptors"
    script:
        "../scripts/weigh_descriptors.py"


rule weigh_keywords:
    """Give each publication its vector of author keywords, weighted by IDF."""
    input:
        publications=SELECTED,
        corpus=rules.build_corpus.output.publications,
    output:
        vectors=directory(WORK / "{selection}/vectors/Keywords"),
        note=WORK / "{selection}/Keywords.txt",
    log:
        LOGS / "weigh_keywords/{selection}.log",
    conda:
        "../envs/tables.yaml"
    threads: threads_if_large
    resources:
        **requests_of("weigh_keywords"),
    params:
        code=fingerprint("weigh_keywords"),
    message:
        "Weighing author keywords"
    script:
        "../scripts/weigh_keywords.py"


rule find_criterion_neighbours:
    """The nearest neighbours by the cosine of those vectors."""
    input:
        vectors=WORK / "{selection}/vectors/{criterion}",
    output:
        components=component_folders(["{criterion}"]),
    log:
        LOGS / "find_criterion_neighbours/{selection}.{criterion}.{shard}.log",
    conda:
        "../envs/kernels.yaml"
    threads: threads_if_large
    resources:
        **requests_of("find_criterion_neighbours"),
    params:
        components=lambda wildcards: [wildcards.criterion],
        k=SETTINGS.relatedness.neighbours,
        code=fingerprint("find_criterion_neighbours"),
    message:
        "Finding neighbours by {wildcards.criterion}"
    script:
        "../scripts/find_criterion_neighbours.py"
