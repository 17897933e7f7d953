"""What the Snakefile, its scripts and the command share. No step of the flow imports this."""
