channels:
  - conda-forge
dependencies:
  - python>=3.14
  - numpy>=2.4
  - python-igraph>=1
  - scipy>=1.18
