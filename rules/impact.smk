# Takes the corpus and its fields; gives each publication's scores, and each unit's indicators.


rule read_impact_table:
    """Read the user's aliases of units, or baselines from another corpus."""
    input:
        CLAIM,
        lambda wildcards: nameable([IMPACT_TABLES[wildcards.table]]),
    output:
        table=WORK / "impact/{table,aliases|baselines}.parquet",
    log:
        LOGS / "read_impact_table/{table}.log",
    priority: 1
    localrule: True
    conda:
        "../envs/readers.yaml"
    threads: 1
    resources:
        **requests_of("read_impact_table"),
    params:
        file=lambda wildcards: str(IMPACT_TABLES[wildcards.table]),
        stamps=lambda wildcards: stamps([IMPACT_TABLES[wildcards.table]]),
        code=fingerprint("read_impact_table"),
    message:
        "Reading your {wildcards.table}"
    script:
        "../scripts/read_impact_table.py"


rule score_publications:
    """Hold each publication against those of its field, year, type and source."""
    input:
        publications=rules.build_corpus.output.publications,
        citations=rules.build_corpus.output.citations,
        attributes=rules.build_corpus.output.attributes,
        fields=fields_for_impact,
        baselines=impact_table("baselines"),
    output:
        scores=RESULTS / "impact/scores.csv",
        excluded=RESULTS / "impact/excluded.csv",
        baselines=RESULTS / "impact/baselines.csv",
        scored=directory(WORK / "impact/scored"),
    log:
        LOGS / "score_publications.log",
    conda:
        "../envs/impact.yaml"
    threads: threads_if_large
    resources:
        **requests_of("score_publications"),
    params:
        conditions=CONDITIONS,
        scheme=lambda wildcards: the_plan().scheme,
        tops=SETTINGS.impact.tops,
        baselines=as_they_are(SETTINGS.impact.baselines and IMPACT_TABLES["baselines"].name),
        code=fingerprint("score_publications"),
    message:
        "Scoring the publications"
    script:
        "../scripts/score_publications.py"


rule find_units:
    """Find each publication's countries, institutions or other units, and their shares in it."""
    input:
        after_the_plan,
        publications=rules.build_corpus.output.publications,
        attributes=rules.build_corpus.output.attributes,
        scored=rules.score_publications.output.scored,
        aliases=impact_table("aliases"),
    output:
        units=directory(WORK / "impact/units"),
    log:
        LOGS / "find_units.log",
    conda:
        "../envs/impact.yaml"
    threads: threads_if_large
    resources:
        **requests_of("find_units"),
    params:
        units=SETTINGS.impact.units,
        only=as_they_are(SETTINGS.impact.only),
        counting=SETTINGS.impact.counting,
        scheme=lambda wildcards: the_plan().scheme,
        code=fingerprint("find_units"),
    message:
        "Finding the units"
    script:
        "../scripts/find_units.py"


rule estimate_indicators:
    """MNCS and PP(top 10%) of each unit and period, with intervals, and the ranking."""
    input:
        scored=rules.score_publications.output.scored,
        units=rules.find_units.output.units,
    output:
        indicators=RESULTS / "impact/indicators.csv",
        ranking=RESULTS / "impact/ranking.csv",
        fields_by_unit=RESULTS / "impact/fields_by_unit.csv",
        weights=RESULTS / "impact/weights.csv",
        summary=RESULTS / layout.IMPACT_SUMMARY,
        findings=directory(WORK / "impact/findings"),
    log:
        LOGS / "estimate_indicators.log",
    conda:
        "../envs/impact.yaml"
    threads: threads_if_large
    resources:
        **requests_of("estimate_indicators", replicates=SETTINGS.impact.replicates),
    params:
        settings=SETTINGS.impact.model_dump(include=INTERVAL_KEYS) | {"seed": SETTINGS.seed},
        code=fingerprint("estimate_indicators"),
    message:
        "Estimating the indicators"
    script:
        "../scripts/estimate_indicators.py"


rule draw_impact:
    """The ranking of the units, and their yearly trends."""
    input:
        findings=rules.estimate_indicators.output.findings,
    output:
        pdfs=expand(RESULTS / "figures/{name}.pdf", name=IMPACT_FIGURES),
        pngs=[
            report(
                RESULTS / f"figures/{name}.png", caption=f"captions/{name}.rst", category="Impact"
            )
            for name in IMPACT_FIGURES
        ],
    log:
        LOGS / "draw_impact.log",
    localrule: True
    conda:
        "../envs/figures.yaml"
    threads: 1
    resources:
        **requests_of("draw_impact"),
    params:
        code=fingerprint("draw_impact"),
    message:
        "Drawing the impact"
    script:
        "../scripts/draw_impact.py"
