channels:
  - conda-forge
dependencies:
  - python>=3.11
  - chardet>=7.4
  - fastexcel>=0.16
  - ijson>=3.3
  - lxml>=6
  - matplotlib-base>=3.9
  - msgspec>=0.19
  - numba>=0.61
  - numpy>=2
  - platformdirs>=4
  - polars>=1.44
  - python-isal>=1.7
  - requests>=2.32
  - scipy>=1.15
