# Every setting, at its default. `snakemake` reads this file; the `scifields` command starts
# from the same defaults. Relative paths start from the folder in which you run either.

# Files of records, or folders of them. With none, a synthetic corpus is generated.
inputs: []
# The folder to write to.
results: results
# Decides ties between neighbours, Leiden's random choices, and all resampling.
seed: 0
# How finely to split: the most jobs for reading, tagging, each neighbour search, and each measure's
# resolutions. Results do not depend on it. On one machine 1 is fastest; the SLURM profile takes 11,
# a job for each resolution.
shards: 1
# The GiB that the jobs of a local run share; null is all that the machine has.
memory: null
# The MeSH hierarchy: a file (descYYYY.xml, mtreesYYYY.bin, or a table of ui and tree_numbers),
# download (from NLM, once), or none (weights from frequency alone).
mesh_tree: download
# The year to download; null is the current one. Pin it to repeat a study later.
mesh_year: null
# Change this only for a mirror with NLM's folders.
mesh_server: 'https://nlmpubs.nlm.nih.gov/projects/mesh'

corpus:
  # A file with the ids of records to leave out: a list, or a table with a column id, pmid or doi.
  exclude: null
  # If the input has Web of Science records, match them by PMID only, and take year, type, text and
  # references from them alone. Otherwise sources fill each other's gaps.
  wos_alone: false

study:
  # The first and last year, as in [2013, 2017]; null admits all.
  years: null
  # The document types to study; null admits all. The others are preprint, book, editorial, letter,
  # erratum, retraction and other.
  types: [article, review, conference paper]
  # standard, or paper for its five steps, which start from MEDLINE and match Web of Science.
  funnel: standard
  # Count citations from works published after the last year, or in an unknown one.
  later_citers: true
  # Which cited works outside the corpus count: all that can be told apart, or only those with_id.
  outside_works: all
  # Your own measures, to rank with those: for each name, a table of pairs or vectors.
  own_measures: {}
  # The number in a hybrid's name is the weight α of a direct citation, and can be any. For DC-BM25,
  # choose it near the mean kept BM25 value, which the summary gives. The side variants DC-TFIDF,
  # DC-BM25-links and EDC-BM25 can be added.
  measures: [DC, BC, CC, EDC, DC-BC-CC-1, DC-BC-CC-5, BM25, DC-BM25-25, DC-BM25-50, DC-BM25-100, FUSED]
  # A list of values of γ, or auto for 11 that fit the corpus. Cluster size goes with 1/γ.
  resolutions: auto
  # What accuracy is measured against: mesh, keywords, or auto for MeSH where enough have it.
  criterion: auto
  # The ranking ends here at the latest. 0.05 means clusters of about 20 publications.
  max_granularity: 0.05
  # How often to repeat all clustering with another seed, for the ranking's intervals. auto is 4, or
  # 1 from 20,000 publications on. With 0 the intervals ignore the seed.
  repeats: auto

fields:
  # Any measure, also one of your own; or best for the study's winner.
  measure: FUSED
  # The number of fields at each level, as in [10, 100]. With neither this nor sizes, the levels
  # follow from the size of the corpus.
  counts: null
  # Or else their mean sizes in publications, as in [2000, 200].
  sizes: null
  # An earlier results folder, or this one. Its fields are continued, with their ids and labels.
  previous: null
  # A table with the columns field, and label or merge_into: your renames and merges.
  edits: null

impact:
  # What to give indicators for: country, institution, or columns of your table. null takes the
  # first two where there are addresses, and your columns that are named like units (or else all).
  units: null
  # The names of the units to report; null is all. The reference population stays the same.
  only: null
  # A table with the columns alias and unit, to count one name as another.
  aliases: null
  # fractional (by a unit's share of the addresses, or of the names in a cell) or full.
  counting: fractional
  # A unit with fewer publications in a period gets no interval, and no rank.
  minimum: 20
  # What publications are compared within: a level of the fields, categories (the source's), or a
  # column of yours. auto is your column field, or else the finest level that is large enough.
  field: auto
  # The impact/baselines.csv of a larger corpus. With null, scores are relative to this corpus.
  baselines: null
  # The first and last year to score; null admits all that have had a full year of citations.
  years: null
  # Periods besides single years and all: a length, such as 4, or a list, such as [[2010, 2014]].
  blocks: null
  # The document types to score; null admits all.
  types: [article, review, conference paper]
  # source for the database's counts, or corpus to count the citations in the input.
  citations: source
  # With corpus: count citations up to so many years after that of publication.
  window: null
  # The year in which the citations were counted, if the input does not say.
  exported: null
  # The top shares, in percent. 10 is always among them.
  tops: [10]
  # jackknife and subsample give stability intervals; bootstrap and full-bootstrap give confidence
  # intervals, by which alone units are ranked.
  methods: [jackknife, bootstrap]
  # For each interval. The paper takes 10,000.
  replicates: 1000
  # What the jackknife and subsampling leave out: a share, or one for a single publication.
  share: 0.1

simulation:
  # Only samples of 500 and 1,000, and a rougher truth.
  quick: false

relatedness:
  # The neighbours that each publication keeps, in all measures but DC, EDC and FUSED.
  neighbours: 20

text:
  # What finds the noun phrases: builtin or spacy.
  tagger: builtin
  # The name of an installed spaCy model, or its folder.
  spacy_model: en_core_web_sm
  # builtin or rank_bm25. Both give the same values; rank_bm25 suits a few thousand records.
  bm25: builtin
  # BM25's saturation of repeated terms.
  k1: 2.0
  # BM25's correction for length.
  b: 0.75

clustering:
  # Which Leiden: builtin, igraph or leidenalg.
  optimiser: builtin
  # Iterations of Leiden. Two leave the quality of sparse networks a few percent lower.
  iterations: 10

fetch:
  # NCBI asks for an address at which to reach you. Put a key in NCBI_API_KEY, never here.
  email: null
  # The address of NCBI's E-utilities, or of a mirror.
  eutils: 'https://eutils.ncbi.nlm.nih.gov/entrez/eutils'
  # The same for iCite.
  icite: 'https://icite.od.nih.gov/api'

demo:
  # The size of the synthetic corpus.
  publications: 3000
