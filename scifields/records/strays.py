"""Tell a file that merely lies among the data from one that is meant as data."""

import re
from pathlib import PurePath

DOCUMENTS = (
    r"(?i)\.(md5?|rst|pdf|docx?|pptx?|rtf|png|jpe?g|gif|svg|html?|log|ya?ml|py|r|rmd|ipynb|sh)$"
)
NOTICES = r"(?i)(readme|licen[cs]e|copying|changelog|thumbs\.db|desktop\.ini|~\$|\.)"
DATA = (
    r"(?i)\.(csv|tsv|tab|xml|jsonl?|xlsx?|ods|parquet|ris|bib|enw|nbib|ciw|isi|net"
    r"|gz|zip|tar|bz2|xz|7z|rar)$"
)


def is_stray_name(path: PurePath) -> bool:
    """A document, a notice, or a file of the operating system's."""
    return bool(re.match(NOTICES, path.name) or re.search(DOCUMENTS, path.name))


def looks_like_data(path: PurePath, head: str) -> bool:
    """By its name, or because its text is marked up, tagged or in columns."""
    lines = head.split("\n")[:10]
    is_table = any(
        len(lines) >= 3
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
