"""The singular of English nouns, with the Latin and Greek plurals of science."""

import polars as pl


def _any(endings: str) -> str:
    """A pattern for any of these endings. With a leading ^, one is a whole word or part of one."""
    return "(" + "|".join(endings.replace("^", r"\b").split()) + ")"


# Nouns that only look plural.
UNCHANGING = _any(
    """ss us sis itis myces oides diabetes species ^series ^herpes ^rabies ^scabies ^caries ^ascites
    ^fa?eces ^facies ^menses ^measles ^mumps ^rickets ^shingles ^news ^odds ^lens ^pons ceps ^sars
    ^gas ^bias ^atlas ^pancreas ^canvas ^chaos ^ethos ^cosmos ^asbestos ^elegans ^albicans ^sapiens
    ^aedes ^chagas ^bayes ^wales ^netherlands ^philippines ^axis ^pelvis ^penis ^testis ^iris
    ^cannabis dermis phylaxis omics kinetics dynamics genetics mechanics physics matics linguistics
    politics ethics iatrics ^optics tronics robotics acoustics [oe]metrics tectonics photonics"""
)
# Plurals that can be nothing else, so they hold whatever the tagger says: stems, and endings.
IRREGULAR = [
    ("^m ^l", "ice", "ouse"),
    ("^ ^wo ^fisher ^sports ^chair ^crafts ^service", "men", "man"),
    ("child", "ren", ""),
    ("^t", "eeth", "ooth"),
    ("^f ^foref ^hindf", "eet", "oot"),
    ("^g", "eese", "oose"),
    ("^ox", "en", ""),
    ("^gen", "era", "us"),
    ("^corp", "ora", "us"),
    ("^stoma ^soma ^chiasma ^schema", "ta", ""),
    ("criteri phenomen ^tax mitochondri gangli spermatozo ^automat", "a", "on"),
    (
        """bacteri spectr ^strat ^ov ^ser antiser ^atri ^cili epitheli curricul maxim minim optim
        flagell ^sept ^crani consorti equilibri myceli symposi diverticul millenni inocul ^phyl
        primordi spermatogoni cerebell ^punct""",
        "a",
        "um",
    ),
    (
        """nucle ^loc ^foc fung stimul bacill cocc ^radi bronch alveol glomerul thromb embol calcul
        hippocamp vill ^gyr ^sulc ^uter menisc ^na?ev nucleol ^termin ^cact ^modul ^humer""",
        "i",
        "us",
    ),
    (
        """virus fo?etus sinus status census consensus campus apparatus bolus uterus plexus bonus
        focus surplus octopus conceptus terminus ^bus ^gas ^bias atlas ^lens ^iris pancreas pelvis
        ^penis canvas ^alias""",
        "es",
        "",
    ),
    (
        """ly the gno ^cri metasta ^oa neuro psycho steno thrombo myco anastomo dermato zoono fibro
        sclero ^mito meio symbio cyto empha ^synop phy ido necro kerato""",
        "ses",
        "sis",
    ),
    ("matr append ^hel ^cerv ^var", "ices", "ix"),
    ("^ind vert cort ^ap ^cod vort simpl", "ices", "ex"),
    ("^ax ^test", "es", "is"),
    ("wol ^cal ^hal shel sel ^lea ^loa ^hoo ^thie", "ves", "f"),
    ("^li kni wi", "ves", "fe"),
]
# For words tagged as plural. The first that matches holds.
REGULAR = [
    ("calorie movie cookie ^lie ^tie ^pie ^die prairie zombie selfie", "s", ""),
    ("^ache headache niche cache avalanche tranche shoe ^toe canoe ^foe ^roe", "s", ""),
    (".", "ies", "y"),
    ("ss x zz ch sh o", "es", ""),
    ("[a-ce-z]a", "e", ""),  # larvae, but not the family Muridae
    (r"\w\w", "s", ""),
]


def singular(word: pl.Expr, tagged_plural: bool) -> pl.Expr:
    """A noun in lower case and in the singular. A capital S, as in AIDS, is no plural ending."""
    lower = word.str.to_lowercase()
    forms = [_first_rewrite(lower, IRREGULAR)]
    if tagged_plural:
        # An acronym's plural, such as ICUs or RCTs, can look like any ending.
        is_acronym = word.str.contains(r"[\p{Lu}\p{N}]{2}s$")
        is_unchanging = word.str.ends_with("S") | lower.str.contains(f"{UNCHANGING}$")
        forms.insert(0, pl.when(is_acronym).then(lower.str.strip_suffix("s")))
        forms.append(pl.when(~is_unchanging).then(_first_rewrite(lower, REGULAR)))
    return pl.coalesce(*forms, lower)


def _first_rewrite(word: pl.Expr, rules: list[tuple[str, str, str]]) -> pl.Expr:
    return pl.coalesce(
        pl.when(word.str.contains(f"{_any(stems)}{plural}$")).then(
            word.str.strip_suffix(plural) + ending
        )
        for stems, plural, ending in rules
    )
