channels:
  - conda-forge
dependencies:
  - python>=3.11
  - leidenalg>=0.10
  - numba>=0.61
  - numpy>=2
  - polars>=1.44
  - python-igraph>=0.11
  - rank-bm25>=0.2.2
  - scipy>=1.15
  - spacy>=3.8,<3.9
  - spacy-model-en_core_web_sm
