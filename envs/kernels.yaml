channels:
  - conda-forge
dependencies:
  - python>=3.11
  - llvmlite>=0.44
  - numba>=0.61
  - numpy>=2
  - platformdirs>=4
  - scipy>=1.15
