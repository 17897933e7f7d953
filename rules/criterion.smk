# Takes MeSH headings or author keywords; gives each publication's neighbours by them.


rule weigh_descriptors:
    """Read or download the MeSH tree, and give each descriptor its information content."""
    input:
        headings=rules.build_corpus.output.headings,
        tree=nameable([TREE]),
    output:
        information=WORK / "descriptors.parquet",
        note=WORK / "mesh.txt",
    log:
        LOGS / "weigh_descriptors.log",
    # A failed download should stop the run early, not after hours of other work.
    priority: 1
    conda:
        "../envs/core.yaml"
    params:
        tree=as_they_are(str(TREE or SETTINGS.mesh_tree)),
        year=SETTINGS.mesh_year,
        server=SETTINGS.mesh_server,
        stamps=as_they_are(stamps([USERS_TREE])),
        code=fingerprint("records/*", "relatedness/mesh.py"),
    message:
        "Weighing MeSH descriptors"
    script:
        "../scripts/weigh_descriptors.py"


rule find_mesh_neighbours:
    """The nearest neighbours by the cosine of MeSH vectors."""
    input:
        publications=rules.filter_publications.output.publications,
        headings=rules.build_corpus.output.headings,
        information=rules.weigh_descriptors.output.information,
    output:
        components=directory(WORK / "{selection}/components/mesh/{shard}"),
    log:
        LOGS / "find_mesh_neighbours/{selection}.{shard}.log",
    conda:
        "../envs/core.yaml"
    threads: all_cores_if_large
    params:
        k=SETTINGS.relatedness.neighbours,
        code=fingerprint("relatedness/*"),
    message:
        "Finding neighbours by MeSH"
    script:
        "../scripts/find_mesh_neighbours.py"


rule weigh_keywords:
    """Give each author keyword one spelling and its IDF."""
    input:
        corpus=rules.build_corpus.output.publications,
        publications=WORK / "study/publications.parquet",
    output:
        keywords=WORK / "keywords.parquet",
        note=WORK / "keywords.txt",
    log:
        LOGS / "weigh_keywords.log",
    conda:
        "../envs/core.yaml"
    params:
        code=fingerprint("relatedness/keywords.py", "terms/singular.py"),
    message:
        "Weighing author keywords"
    script:
        "../scripts/weigh_keywords.py"


rule find_keyword_neighbours:
    """The nearest neighbours by the cosine of author keywords."""
    input:
        publications=rules.filter_publications.output.publications,
        keywords=rules.weigh_keywords.output.keywords,
    output:
        components=directory(WORK / "{selection}/components/keywords/{shard}"),
    log:
        LOGS / "find_keyword_neighbours/{selection}.{shard}.log",
    conda:
        "../envs/core.yaml"
    threads: all_cores_if_large
    params:
        k=SETTINGS.relatedness.neighbours,
        code=fingerprint("relatedness/*"),
    message:
        "Finding neighbours by author keywords"
    script:
        "../scripts/find_keyword_neighbours.py"
