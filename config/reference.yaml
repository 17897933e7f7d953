# The whole study on stock libraries. It needs `pip install ".[reference]"` and spaCy's model
# en_core_web_sm. rank-bm25 takes time in the square of the corpus, so keep that small.
study:
  # leidenalg takes a hundred times as long as the built-in optimiser.
  repeats: 0

text:
  tagger: spacy
  bm25: rank_bm25

clustering:
  optimiser: leidenalg
