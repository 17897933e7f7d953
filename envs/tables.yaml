channels:
  - conda-forge
dependencies:
  - python>=3.11
  - numpy>=2
  - polars>=1.44
  - scipy>=1.15
