channels:
  - conda-forge
dependencies:
  - python>=3.11
  - leidenalg>=0.10
  - numpy>=2
  - python-igraph>=0.11
  - scipy>=1.15
