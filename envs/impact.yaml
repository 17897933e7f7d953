channels:
  - conda-forge
dependencies:
  - python>=3.14
  - llvmlite>=0.47
  - numba>=0.65
  - numpy>=2.4
  - platformdirs>=4.13
  - polars>=1.44
  - pycountry>=24.6
  - scipy>=1.18
