# Takes clusters and the criterion; gives the ranking, the figures and a summary.

FIGURES = ["citation_measures", "text_measures", "best_measures", "relative_accuracy"]


rule measure_accuracy:
    """The accuracy and granularity of each solution of a batch."""
    input:
        clusters=WORK / "study/clusters/{batch}/{repeat}",
        criterion=criterion_components,
    output:
        scores=directory(WORK / "study/scores/{batch}/{repeat}"),
    log:
        LOGS / "measure_accuracy/{batch}.{repeat}.log",
    conda:
        "../envs/core.yaml"
    params:
        measures=measures_in_batch,
        criterion=lambda wildcards: the_plan().criterion,
        code=fingerprint("study/evaluation.py", "relatedness/network.py"),
    message:
        "Measuring accuracy: {params.measures}"
    script:
        "../scripts/measure_accuracy.py"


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
    conda:
        "../envs/core.yaml"
    params:
        measures=lambda wildcards: list(the_plan().batch_of),
        unsupported=lambda wildcards: the_plan().unsupported,
        max_granularity=SETTINGS.study.max_granularity,
        code=fingerprint("study/curves.py"),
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
        figures=expand(RESULTS / "figures/{name}.{format}", name=FIGURES, format=["png", "pdf"]),
    log:
        LOGS / "draw_figures.log",
    conda:
        "../envs/core.yaml"
    params:
        code=fingerprint("study/figures.py"),
    message:
        "Drawing the figures"
    script:
        "../scripts/draw_figures.py"


rule summarise:
    """Put the findings into words, and remove the clusters of measures no longer studied."""
    input:
        funnel=RESULTS / "study/funnel.csv",
        ranking=rules.fit_curves.output.ranking,
        unranked=rules.fit_curves.output.unranked,
        publications=WORK / "study/publications.parquet",
        criterion=criterion_note,
        text=text_components_if_planned,
        clusters=published_clusters,
    output:
        summary=RESULTS / SUMMARY,
    log:
        LOGS / "summarise.log",
    conda:
        "../envs/core.yaml"
    params:
        is_synthetic=IS_DEMO,
        code=fingerprint("study/summary.py"),
    message:
        "Writing the summary"
    script:
        "../scripts/summarise.py"


rule study:
    input:
        rules.summarise.output,
        rules.draw_figures.output,
        rules.corpus.input,
        RESULTS / "study/excluded.csv",
