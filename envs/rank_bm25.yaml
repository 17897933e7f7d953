channels:
  - conda-forge
dependencies:
  - python>=3.14
  - llvmlite>=0.47
  - numba>=0.65
  - numpy>=2.4
  - platformdirs>=4.13
  - rank-bm25>=0.2.2
  - scipy>=1.18
