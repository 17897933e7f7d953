# Takes titles and abstracts; gives the count of each term in each publication.


rule extract_noun_phrases:
    """Tag a share of the publications, and count their noun phrases."""
    input:
        corpus=rules.build_corpus.output.publications,
        publications=SELECTED,
    output:
        terms=directory(WORK / "{selection}/terms/{shard}"),
    log:
        LOGS / "extract_noun_phrases/{selection}.{shard}.log",
    conda:
        environment_for(SETTINGS.text.tagger, "tables")
    threads: threads_if_large
    resources:
        **requests_of("extract_noun_phrases", SETTINGS.text.tagger),
    params:
        tagger=SETTINGS.text.tagger,
        spacy_model=as_they_are(SETTINGS.text.spacy_model),
        code=fingerprint("extract_noun_phrases", SETTINGS.text.tagger, SETTINGS.text.spacy_model),
    message:
        "Extracting noun phrases"
    script:
        "../scripts/extract_noun_phrases.py"


rule count_terms:
    """Gather the shards into one matrix of publications by terms."""
    input:
        after_the_plan,
        terms=all_shards(rules.extract_noun_phrases.output.terms),
    output:
        counts=directory(WORK / "{selection}/counts"),
    log:
        LOGS / "count_terms/{selection}.log",
    conda:
        "../envs/tables.yaml"
    threads: threads_if_large
    resources:
        **requests_of("count_terms"),
    params:
        publications=count_selected,
        code=fingerprint("count_terms"),
    message:
        "Counting terms"
    script:
        "../scripts/count_terms.py"
