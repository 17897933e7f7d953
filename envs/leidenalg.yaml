channels:
  - conda-forge
dependencies:
  - python>=3.14
  - leidenalg>=0.11
  - numpy>=2.4
  - python-igraph>=1
  - scipy>=1.18
