channels:
  - conda-forge
dependencies:
  - python>=3.11
  - numpy>=2
  - polars>=1.44
  - python-isal>=1.7
