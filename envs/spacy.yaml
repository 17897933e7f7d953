channels:
  - conda-forge
dependencies:
  - python>=3.14
  - numpy>=2.4
  - polars>=1.44
  - pip
  - pip:  # no build on conda-forge for this Python
      - spacy>=3.8.21,<3.9
