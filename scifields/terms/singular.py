"""The singular of English nouns, with the Latin and Greek plurals of science."""

import polars as pl

# Patterns are matched against the end of a word in lower case. A leading \b asks for the
# whole word, or the whole of its last part after a hyphen.

# Nouns that only look plural.
UNCHANGING = (
    r"ss|us|sis|itis|\b(?:ax|pelv|pen|test|ir|cannab|ten+|epiderm|derm|prophylax)is"
    r"|\b(?:diabetes|species|series|herpes|rabies|scabies|caries|ascites|f(?:a)?eces|facies|menses"
    r"|measles|mumps|rickets|shingles|news|odds|lens|pons|[bt]r?iceps|quadriceps|forceps|aids|sars"
    r"|gas|bias|atlas|pancreas|canvas|alias|chaos|ethos|cosmos|asbestos|elegans|albicans|sapiens"
    r"|aedes|diabetes|graves|chagas|bayes|wales|netherlands|philippines|subspecies)"
    r"|myces|oides|prediabetes"
    r"|(?:omi|kineti|dynami|geneti|mechani|physi|mathemati|informati|linguisti|politi|\bethi"
    r"|bioethi|iatri|obstetri|\bopti|electroni|roboti|acousti|[oe]metri|tectoni|photoni)cs"
)
# Plurals that can be nothing else, so they hold whatever the tagger says.
IRREGULAR = {
    r"\b([ml])ice": "${1}ouse",
    r"\b(wo|fisher|sports|chair|crafts|service)?men": "${1}man",
    r"children": "child",
    r"\bteeth": "tooth",
    r"\bfeet": "foot",
    r"\bgeese": "goose",
    r"\boxen": "ox",
    r"\bgenera": "genus",
    r"\bcorpora": "corpus",
    r"\bstomata": "stoma",
    r"\bsera": "serum",
    r"antisera": "antiserum",
    r"(criteri|phenomen|\btax|mitochondri|gangli|spermatozo|automat)a": "${1}on",
    r"(bacteri|spectr|\bstrat|\bov|\batri|\bcili|epitheli|curricul|maxim|minim|optim|flagell"
    r"|\bsept|\bcrani|consorti|equilibri|myceli|symposi|diverticul|millenni|inocul)a": "${1}um",
    r"(nucle|\bloc|\bfoc|fung|stimul|bacill|cocc|\bradi|bronch|alveol|glomerul|thromb|embol|calcul"
    r"|hippocamp|\bvill|\bgyr|\bsulc|\buter|menisc|\bnev|nucleol|\btermin|\bcact|\bmodul)i": "${1}us",
    r"(virus|fetus|foetus|sinus|status|census|consensus|campus|apparatus|bolus|uterus|plexus|bonus"
    r"|focus|surplus|abacus|octopus|\bbus|\bgas|\bbias|atlas|\blens|\biris|pancreas|pelvis"
    r"|\bpenis|canvas|alias)es": "${1}",
    r"(ly|the|gno|\bcri|metasta|\boa|neuro|psycho|steno|thrombo|myco|anastomo|dermato|zoono|fibro"
    r"|sclero|mito|meio|symbio|cyto|empha|\bsyno?p|ente|physe?|ido|necro|\bkerato)ses": "${1}sis",
    r"(matr|append|\bhel|\bcerv|\bvar)ices": "${1}ix",
    r"(\bind|vert|cort|\bap|\bcod|vort|simpl)ices": "${1}ex",
    r"\b(ax|test)es": "${1}is",
    r"(wol|cal|hal|shel|sel|\blea|\bloa|\bhoo|\bthie)ves": "${1}f",
    r"(\bli|kni|wi)ves": "${1}fe",
}
# For words tagged as plural. The first pattern that matches holds.
REGULAR = {
    r"(calori|movi|cooki|\bli|\bti|\bpi|prairi|zombi|selfi|\bdi|\bsorti)es": "${1}e",
    r"ies": "y",
    r"(\bache|headache|niche|cache|avalanche|tranche|\bshoe|\btoe|canoe|\bfoe|\bsloe|\broe)s": "${1}",
    r"(ss|x|zz|ch|sh|o)es": "${1}",
    r"([^d])ae": "${1}a",
    r"(..)s": "${1}",
}


def singular(word: pl.Expr, tagged_plural: bool) -> pl.Expr:
    """A noun in lower case and in the singular. A capital S, as in AIDS, is no plural ending."""
    lower = word.str.to_lowercase()
    forms = [_first_rewrite(lower, IRREGULAR)]
    if tagged_plural:
        # An acronym's plural, such as ICUs or RCTs, can look like any ending.
        is_acronym = word.str.contains(r"[\p{Lu}\p{N}]{2}s$")
        is_unchanging = word.str.ends_with("S") | lower.str.contains(f"(?:{UNCHANGING})$")
        forms.insert(0, pl.when(is_acronym).then(lower.str.strip_suffix("s")))
        forms.append(pl.when(~is_unchanging).then(_first_rewrite(lower, REGULAR)))
    return pl.coalesce(*forms, lower)


def _first_rewrite(word: pl.Expr, rules: dict[str, str]) -> pl.Expr:
    return pl.coalesce(
        pl.when(word.str.contains(f"{ending}$")).then(word.str.replace(f"{ending}$", replacement))
        for ending, replacement in rules.items()
    )
