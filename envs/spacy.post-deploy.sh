#!/usr/bin/env bash
# spaCy's model is not on PyPI, and by name it would bring conda-forge's spaCy and an older Python.
# Given the package's address, conda installs nothing else.
set -euo pipefail

model=$(
    conda search --info --override-channels --channel conda-forge spacy-model-en_core_web_sm=3.8 \
        | awk '$1 == "url" { newest = $3 } END { print newest }'
)
conda install --yes --quiet --prefix "$CONDA_PREFIX" "$model"
