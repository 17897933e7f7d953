channels:
  - conda-forge
dependencies:
  - python>=3.14
  - chardet>=7.4
  - ijson>=3.5
  - lxml>=6.1
  - numpy>=2.4
  - polars>=1.44
  - python-isal>=1.8
  - scipy>=1.18
  - pip
  - pip:  # no build on conda-forge for this Python
      - fastexcel>=0.22
      - msgspec>=0.23
