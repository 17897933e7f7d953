# Takes networks; gives their clusters at each resolution.


rule cluster:
    """Run Leiden on each network of a batch at each resolution. A repeat takes the next seed."""
    input:
        networks=rules.normalise.output.networks,
        publications=rules.filter_publications.output.publications,
    output:
        clusters=directory(WORK / "{selection}/clusters/{batch}/{repeat}"),
    log:
        LOGS / "cluster/{selection}.{batch}.{repeat}.log",
    conda:
        environment_for(SETTINGS.clustering.optimiser)
    threads: all_cores_if_large
    params:
        measures=measures_in_batch,
        resolutions=lambda wildcards: the_plan().resolutions,
        optimiser=SETTINGS.clustering.optimiser,
        iterations=SETTINGS.clustering.iterations,
        seed=lambda wildcards: SETTINGS.seed + int(wildcards.repeat),
        code=fingerprint("clustering/*"),
    message:
        "Clustering: {params.measures}"
    script:
        "../scripts/cluster.py"


rule publish_clusters:
    """Give each measure's clusters a place that does not depend on the split into jobs."""
    input:
        clusters=clusters_of_measure,
    output:
        RESULTS / "study/clusters/{measure}.parquet",
    log:
        LOGS / "publish_clusters/{measure}.log",
    conda:
        "../envs/core.yaml"
    message:
        "Saving the clusters"
    shell:
        "cp {input.clusters:q}/{wildcards.measure}.parquet {output:q} 2> {log:q}"
