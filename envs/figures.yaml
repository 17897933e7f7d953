channels:
  - conda-forge
dependencies:
  - python>=3.11
  - matplotlib-base>=3.9
  - numpy>=2
  - polars>=1.44
