# Takes titles and abstracts; gives the count of each term in each publication.


rule extract_noun_phrases:
    """Tag a share of the publications, and count their noun phrases."""
    input:
        publications=rules.filter_publications.output.publications,
    output:
        terms=directory(WORK / "{selection}/terms/{shard}"),
    log:
        LOGS / "extract_noun_phrases/{selection}.{shard}.log",
    conda:
        environment_for(SETTINGS.text.tagger)
    threads: all_cores_if_large
    params:
        tagger=SETTINGS.text.tagger,
        spacy_model=as_they_are(SETTINGS.text.spacy_model),
        code=fingerprint("terms/*"),
    message:
        "Extracting noun phrases"
    script:
        "../scripts/extract_noun_phrases.py"
