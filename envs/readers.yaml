channels:
  - conda-forge
dependencies:
  - python>=3.11
  - chardet>=7.4
  - fastexcel>=0.16
  - ijson>=3.3
  - lxml>=6
  - msgspec>=0.19
  - numpy>=2
  - polars>=1.44
  - python-isal>=1.7
  - scipy>=1.15
