channels:
  - conda-forge
dependencies:
  - python>=3.11
  - numpy>=2
  - polars>=1.44
  - spacy>=3.8,<3.9
  - spacy-model-en_core_web_sm
  # conda-forge's spaCy imports this, but does not list it.
  - click
