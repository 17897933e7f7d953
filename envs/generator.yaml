channels:
  - conda-forge
dependencies:
  - python>=3.14
  - numpy>=2.4
  - polars>=1.44
  - python-isal>=1.8
