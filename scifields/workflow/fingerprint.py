"""A digest of library code, which rules take as a parameter so that a change reruns them."""

from hashlib import sha256

from scifields.workflow.layout import PACKAGE

SHARED = ("kernels.py", "matrices.py", "parallel.py", "results.py")


def fingerprint(*patterns: str) -> str:
    """`patterns` are relative to the package."""
    files = {file for pattern in (*patterns, *SHARED) for file in PACKAGE.glob(pattern)}
    contents = (file.read_bytes() for file in sorted(files) if file.is_file())
    return sha256(b"".join(contents)).hexdigest()[:16]
