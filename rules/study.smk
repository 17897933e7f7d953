# Takes clusters and the criterion; gives the ranking, the figures and a summary.


rule measure_accuracy:
    """The accuracy and granularity of each solution of a batch."""
    input:
        clusters=clusters_of_batch,
        publications=WORK / "study/publications.parquet",
        criterion=criterion_components,
    output:
        scores=directory(WORK / "study/scores/{batch}/{repeat}"),
    log:
        LOGS / "measure_accuracy/{batch}.{repeat}.log",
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
    """Interpolate accuracy over granularity, and rank the measures."""
    input:
        scores=scores_of_all_batches,
    output:
        solutions=RESULTS / "study/solutions.csv",
        curves=RESULTS / "study/curves.csv",
        ranking=RESULTS / "study/ranking.csv",
        unranked=RESULTS / "study/unranked.csv",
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
        code=fingerprint("fit_curves"),
    message:
        "Ranking the measures"
    script:
        "../scripts/fit_curves.py"


rule draw_figures:
    """The paper's three plots of accuracy over granularity, and its bar chart."""
    input:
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
    output:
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
