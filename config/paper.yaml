# The settings of Ahlgren, Chen, Colliander and van Eck (2020).
corpus:
  wos_alone: true

study:
  years: [2013, 2017]
  types: [article, review]
  funnel: paper
  later_citers: false
  outside_works: with_id
  measures: [DC, BC, CC, EDC, DC-BC-CC-1, DC-BC-CC-5, BM25, DC-BM25-25, DC-BM25-50, DC-BM25-100]
  # These fit 3 million publications. For a small corpus, set study.resolutions to auto.
  resolutions: [1.0e-6, 2.0e-6, 5.0e-6, 1.0e-5, 2.0e-5, 5.0e-5, 1.0e-4, 2.0e-4, 5.0e-4, 1.0e-3, 2.0e-3]
  criterion: mesh
  # The paper clustered once. Each repeat adds as much time again to the clustering.
  repeats: 0

relatedness:
  neighbours: 20

text:
  k1: 2
  b: 0.75
