# Runs each job through SLURM. Copy this folder, and fill in the first block: see docs/cluster.md.

# ---- Your site ----
# default-resources:
#   slurm_partition: compute
#   slurm_account: my-project
# The most jobs in the queue at once, and the most cores for one job.
jobs: 100
max-threads: 8
# Give each rule its own conda environment, kept where all nodes can read it.
# software-deployment-method: [conda]
# conda-prefix: /shared/me/scifields-envs

# ---- The rest suits any site ----
executor: slurm
# A job for each resolution, and as many for reading, tagging and each neighbour search.
config: [shards=11]
# Each retry asks for twice the memory and time.
retries: 2
keep-going: true
# Seconds that a shared file system may take to show another node's files.
latency-wait: 60
# Jobs that run on the submitting host: the trivial ones, and downloads.
local-cores: 2
