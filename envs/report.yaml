channels:
  - conda-forge
dependencies:
  - python>=3.14
  - jinja2>=3.1
  - plotly>=7.1
  - polars>=1.44
