"""Tell a file that merely lies among the data from one that is meant as data."""

import re
from collections.abc import Collection
from pathlib import PurePath

DOCUMENTS = (
    r"(?i)\.(md5?|rst|pdf|docx?|pptx?|rtf|png|jpe?g|gif|svg|html?|log|ya?ml|py|r|rmd|ipynb|sh)$"
)
RESULTS_MARK = "corpus/dropped.csv"
NOTICES = (
    r"(?i)(readme.*|(licen[cs]e|copying|changelog)(\.\w+)?|thumbs\.db|desktop\.ini|~\$.*|\..*)$"
)
DATA = (
    r"(?i)\.(csv|tsv|tab|xml|jsonl?|xlsx?|ods|parquet|ris|bib|enw|nbib|ciw|isi|net"
    r"|gz|zip|tar|bz2|xz|7z|rar)$"
)


def is_stray_name(path: PurePath) -> bool:
    """A document, a notice, or a file of the operating system's."""
    return bool(re.match(NOTICES, path.name) or re.search(DOCUMENTS, path.name))


def is_hidden(name: str) -> bool:
    """As are .git, __MACOSX and __pycache__."""
    return name != ".." and name.startswith((".", "__"))


def stray_members(names: Collection[str]) -> set[str]:
    """Those of an archive that are stray, or lie in a hidden folder or in earlier results."""
    results = tuple(
        name.removesuffix(RESULTS_MARK) for name in names if name.endswith(RESULTS_MARK)
    )
    return {
        name
        for name in names
        if is_stray_name(PurePath(name))
        or any(map(is_hidden, PurePath(name).parts))
        or name.startswith(results)
    }


def looks_like_data(path: PurePath, head: str) -> bool:
    """By its name, or because its text is marked up, tagged or in columns."""
    lines = head.split("\n")[:10]
    is_table = any(
        len(lines) > 3
        and len({line.count(separator) for line in lines[:-1]}) == 1
        and separator in lines[0]
        for separator in "\t,;"
    )
    is_tagged = re.search(
        r"^(?:TY  - |%0 |@\w+\{|[A-Z]{2} .*\n[A-Z]{2} |EXPORT DATE)", head, re.MULTILINE
    )
    return bool(
        re.search(DATA, path.name) or head.startswith(("<", "{", "[{")) or is_table or is_tagged
    )
