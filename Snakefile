from snakemake.utils import min_version

min_version("9.27")


configfile: workflow.current_basedir.join("config/config.yaml").get_path_or_uri(secret_free=True)


report: "rules/captions/workflow.rst"


include: "rules/common.smk"
include: "rules/parts.smk"
include: "rules/corpus.smk"
include: "rules/selection.smk"
include: "rules/terms.smk"
include: "rules/relatedness.smk"
include: "rules/fused.smk"
include: "rules/own_measures.smk"
include: "rules/criterion.smk"
include: "rules/clusters.smk"
include: "rules/study.smk"
include: "rules/fields.smk"
include: "rules/impact.smk"
include: "rules/simulation.smk"
include: "rules/report.smk"
include: "rules/run.smk"


rule all:
    default_target: True
    input:
        corpus_files(),
        result_files,
        rules.record_run.output,
