# Takes clusters and the criterion; gives the ranking, the figures and a summary.


rule measure_accuracy:
    """The accuracy and granularity of each solution of a batch."""
    input:
        clusters=clusters_of_batch,
        publications=WORK / "study/publications.parquet",
        criterion=criterion_components,
    output:
        scores=directory(WORK / "study/scores/{batch}"),
    log:
        LOGS / "measure_accuracy/{batch}.log",
    conda:
        "../envs/tables.yaml"
    threads: 1
    resources:
        **requests_of("measure_accuracy"),
    params:
        measures=measures_in_batch,
        resolutions=lambda wildcards: the_plan().resolutions,
        code=fingerprint("measure_accuracy"),
    message:
        "Measuring accuracy: {params.measures}"
    script:
        "../scripts/measure_accuracy.py"


rule publish_clusters:
    """Give each measure's clusters a place that does not depend on the split into jobs."""
    input:
        scores_of_measure,
    output:
        clusters=RESULTS / layout.CLUSTERS / "{measure}.parquet",
        mark=RESULTS / layout.PUBLISHED / "{measure}",
    log:
        LOGS / "publish_clusters/{measure}.log",
    benchmark:
        LOGS / "publish_clusters/{measure}.tsv"
    localrule: True
    conda:
        "../envs/python.yaml"
    threads: 1
    resources:
        **requests_of("publish_clusters"),
    message:
        "Saving the clusters"
    shell:
        "(touch {output.mark:q} && cp {input:q}/{wildcards.measure}.parquet {output.mark:q}.part"
        " && mv {output.mark:q}.part {output.clusters:q}) 2> {log:q}"


rule fit_curves:
    """Interpolate accuracy over granularity, and rank the measures, with intervals."""
    input:
        scores=scores_of_all_batches,
    output:
        solutions=RESULTS / "study/solutions.csv",
        curves=RESULTS / "study/curves.csv",
        ranking=RESULTS / "study/ranking.csv",
        unranked=RESULTS / "study/unranked.csv",
        matched=WORK / "study/matched.json",
    log:
        LOGS / "fit_curves.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    threads: 1
    resources:
        **requests_of("fit_curves"),
    params:
        measures=lambda wildcards: the_plan().measures,
        unsupported=lambda wildcards: the_plan().unsupported,
        max_granularity=SETTINGS.study.max_granularity,
        seed=SETTINGS.seed,
        code=fingerprint("fit_curves"),
    message:
        "Ranking the measures"
    script:
        "../scripts/fit_curves.py"


rule cluster_at_one_granularity:
    """Cluster each ranked measure in the middle of the ranking's range, with two seeds."""
    input:
        networks=networks_to_match,
        resolutions=rules.fit_curves.output.matched,
    output:
        clusters=directory(WORK / "study/matched/{batch}"),
    log:
        LOGS / "cluster_at_one_granularity/{batch}.log",
    conda:
        environment_for(SETTINGS.clustering.optimiser, "kernels")
    threads: 1
    resources:
        **requests_of("cluster", SETTINGS.clustering.optimiser, size_of=largest_in_mb),
    params:
        publications=lambda wildcards: the_plan().publications,
        optimiser=SETTINGS.clustering.optimiser,
        iterations=SETTINGS.clustering.iterations,
        seeds=lambda wildcards: seeds(wildcards)[:2],
        code=fingerprint("cluster_at_one_granularity", SETTINGS.clustering.optimiser),
    message:
        "Clustering at one granularity"
    script:
        "../scripts/cluster_at_one_granularity.py"


rule compare_solutions:
    """The adjusted mutual information and Rand index of each pair of those solutions."""
    input:
        clusters=all_matched_clusters,
        ranking=rules.fit_curves.output.ranking,
    output:
        agreement=RESULTS / "study/agreement.csv",
    log:
        LOGS / "compare_solutions.log",
    conda:
        "../envs/tables.yaml"
    threads: 1
    resources:
        **requests_of("compare_solutions"),
    params:
        code=fingerprint("compare_solutions"),
    message:
        "Comparing the measures' clusters"
    script:
        "../scripts/compare_solutions.py"


rule draw_figures:
    """The paper's three plots of accuracy over granularity, its bar chart, and the heat map."""
    input:
        agreement=rules.compare_solutions.output.agreement,
        solutions=rules.fit_curves.output.solutions,
        curves=rules.fit_curves.output.curves,
        ranking=rules.fit_curves.output.ranking,
    output:
        pdfs=expand(RESULTS / "figures/{name}.pdf", name=FIGURES),
        pngs=[
            report(
                RESULTS / f"figures/{name}.png", caption=f"captions/{name}.rst", category="Study"
            )
            for name in FIGURES
        ],
    log:
        LOGS / "draw_figures.log",
    localrule: True
    conda:
        "../envs/figures.yaml"
    threads: 1
    resources:
        **requests_of("draw_figures"),
    params:
        code=fingerprint("draw_figures"),
    message:
        "Drawing the figures"
    script:
        "../scripts/draw_figures.py"


rule summarise:
    """Put the findings into words."""
    input:
        funnel=RESULTS / "study/funnel.csv",
        ranking=rules.fit_curves.output.ranking,
        unranked=rules.fit_curves.output.unranked,
        publications=WORK / "study/publications.parquet",
        criterion=criterion_note,
        bm25=bm25_if_planned,
        unmatched=expand(WORK / "study/unmatched/{own}.parquet", own=OWN_FILES),
    output:
        unmatched=RESULTS / "study/unmatched.csv",
        summary=RESULTS / layout.SUMMARY,
    log:
        LOGS / "summarise.log",
    localrule: True
    conda:
        "../envs/tables.yaml"
    threads: 1
    resources:
        **requests_of("summarise"),
    params:
        is_synthetic=IS_DEMO,
        code=fingerprint("summarise"),
    message:
        "Writing the summary"
    script:
        "../scripts/summarise.py"
