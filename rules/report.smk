# Takes the results of all parts; gives one page.


rule write_report:
    """Put the findings into one page that works offline."""
    input:
        account=rules.account_for_input.output.summary,
        fields=if_made("fields", [rules.describe_fields.output.for_report]),
        study=if_made("study", [RESULTS / f"study/{name}.csv" for name in ("ranking", "funnel")]),
        criterion=if_made("study", lambda wildcards: [criterion_note(wildcards)]),
        figures=if_made("study", expand(RESULTS / "figures/{name}.png", name=FIGURES)),
        impact=if_made(
            "impact", [rules.estimate_indicators.output.findings, *rules.draw_impact.output.pngs]
        ),
    output:
        report=RESULTS / layout.REPORT,
    log:
        LOGS / "write_report.log",
    conda:
        "../envs/report.yaml"
    threads: 1
    resources:
        **requests_of("write_report"),
    params:
        config=as_they_are(SETTINGS.model_dump(mode="json", include=REPORTED_SETTINGS)),
        left_out=parts_left_out,
        version=version("scifields"),
        is_synthetic=IS_DEMO,
        code=fingerprint("write_report"),
    message:
        "Writing the report"
    script:
        "../scripts/write_report.py"
