channels:
  - conda-forge
dependencies:
  - python>=3.11
  - llvmlite>=0.44
  - numba>=0.61
  - numpy>=2
  - platformdirs>=4
  - polars>=1.44
  - pycountry>=24.6
  - scipy>=1.15
