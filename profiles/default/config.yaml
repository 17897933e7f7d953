# Snakemake applies this to every run. The workflow locks the results folder itself, with a lock
# that ends with the run, so a killed run needs no --unlock.
nolock: true
rerun-incomplete: true
# The other scheduler starts a solver each time that it picks jobs.
scheduler: greedy
