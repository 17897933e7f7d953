channels:
  - conda-forge
dependencies:
  - python>=3.11
  - chardet>=7.4
  - fastexcel>=0.16
  - lxml>=6
  - numpy>=2
  - platformdirs>=4
  - polars>=1.44
  - python-isal>=1.7
  - requests>=2.32
