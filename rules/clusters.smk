# Takes networks; gives their clusters at each resolution.


rule cluster:
    """Run Leiden on each network of a batch at some resolutions, once with each seed."""
    input:
        after_the_plan,
        networks=rules.normalise.output.networks,
    output:
        clusters=directory(WORK / "{selection}/clusters/{batch}/{shard}"),
    log:
        LOGS / "cluster/{selection}.{batch}.{shard}.log",
    conda:
        environment_for(SETTINGS.clustering.optimiser, "kernels")
    threads: threads_for_sweep
    resources:
        **requests_of("cluster", SETTINGS.clustering.optimiser),
    params:
        measures=measures_in_batch,
        publications=lambda wildcards: the_plan().publications,
        resolutions=resolutions_of_shard,
        optimiser=SETTINGS.clustering.optimiser,
        iterations=SETTINGS.clustering.iterations,
        seeds=seeds,
        code=fingerprint("cluster", SETTINGS.clustering.optimiser),
    message:
        "Clustering: {params.measures}"
    script:
        "../scripts/cluster.py"
