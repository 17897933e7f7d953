channels:
  - conda-forge
dependencies:
  - python>=3.14
  - chardet>=7.4
  - lxml>=6.1
  - numpy>=2.4
  - platformdirs>=4.13
  - polars>=1.44
  - python-isal>=1.8
  - requests>=2.34
  - pip
  - pip:  # no build on conda-forge for this Python
      - fastexcel>=0.22
