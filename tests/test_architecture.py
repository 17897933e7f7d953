"""Imports run one way, as the data does, and the manual holds together."""

import ast
import re
from graphlib import TopologicalSorter

from tests.support import ROOT

PACKAGE = ROOT / "scifields"
# Any step may import the modules at the top of the package, which import no step.
MAY_IMPORT = {
    "records": set(),
    "terms": set(),
    "clustering": set(),
    "synthetic": set(),
    "fetch": {"records"},
    "corpus": {"records"},
    "relatedness": {"records", "corpus", "terms"},
    "study": {"relatedness"},
    "fields": {"records", "corpus", "terms", "relatedness", "clustering"},
    "impact": {"records", "fields"},
    "report": {"relatedness"},
    "planning": {"corpus", "relatedness", "impact"},
    "config": {"relatedness"},
    "workflow": {"config", "records", "planning"},
    "cli": {"fetch", "workflow"},
}


def imports_of(file):
    """Other libraries by their name, and parts of ours by the name after `scifields`."""
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                yield (prefix + alias.name).removeprefix("scifields.").partition(".")[0]


def test_each_part_imports_just_those_that_are_listed():
    found = {}
    for file in PACKAGE.rglob("*.py"):
        part = file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        if not part.startswith("__"):
            found.setdefault(part, set()).update(MAY_IMPORT.keys() & imports_of(file))
    assert {part: used - {part} for part, used in found.items()} == {
        part: MAY_IMPORT.get(part, set()) for part in found
    }
    assert all(part in MAY_IMPORT for part in found if (PACKAGE / part).is_dir())
    assert list(TopologicalSorter(MAY_IMPORT).static_order())[-1] == "cli"


def test_only_the_launcher_knows_snakemake():
    users = [file.name for file in PACKAGE.rglob("*.py") if "snakemake" in imports_of(file)]
    assert users == ["tethered.py"]


def test_each_link_in_the_docs_leads_to_a_file_and_a_heading():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("config/*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
                anchors = [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings]
                assert anchor in anchors, f"{page.name}: {path}#{anchor}"
