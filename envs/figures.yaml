channels:
  - conda-forge
dependencies:
  - python>=3.14
  - matplotlib-base>=3.11
  - numpy>=2.4
  - polars>=1.44
