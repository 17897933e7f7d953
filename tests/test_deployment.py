"""Conda environments, installation, and what rules ask of a cluster."""

import os
import re
import shutil
import subprocess
import sys
import tomllib

import polars as pl
import pytest
import yaml

from scifields.synthetic.pubmed_xml import write_synthetic_corpus
from scifields.workflow.fingerprint import dependencies
from scifields.workflow.resources import requests_of
from tests.same_results import assert_same_results
from tests.support import ROOT, succeed, topical_table, wos_fields, wos_text

ENVIRONMENTS = list(ROOT.glob("envs/*.yaml"))
CONDA_NAMES = {"matplotlib": "matplotlib-base", "isal": "python-isal", "igraph": "python-igraph"}
KERNELS = {"llvmlite", "numba", "platformdirs"}
OPTIMISERS = {
    "igraph": ({"python-igraph"}, KERNELS),
    "leidenalg": ({"leidenalg", "python-igraph"}, KERNELS),
}
# What each choice of a setting adds to the imports of its script, and what it does without.
CHOICES = {
    "extract_noun_phrases": {"spacy": ({"spacy"}, set())},
    "find_bm25_neighbours": {"rank_bm25": ({"rank-bm25"}, set())},
    "cluster": OPTIMISERS,
    "cluster_at_one_granularity": OPTIMISERS,
    "build_hierarchy": OPTIMISERS,
}


def packages(requirements):
    """Each package's name, and its range of versions."""
    return dict(re.match(r"([\w-]+)(.*)", line).groups() for line in requirements)


def environment(name):
    listed = yaml.safe_load((ROOT / f"envs/{name}.yaml").read_text())["dependencies"]
    from_pypi = listed.pop()["pip"] if "pip" in listed else []
    return packages(line for line in [*listed, *from_pypi] if line != "pip")


def test_environments_have_the_versions_of_the_package():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    ours = packages([*project["dependencies"], *project["optional-dependencies"]["reference"]])
    expected = {CONDA_NAMES.get(name, name): versions for name, versions in ours.items()}
    expected["python"] = project["requires-python"]
    for file in ENVIRONMENTS:
        assert yaml.safe_load(file.read_text())["channels"] == ["conda-forge"]
        assert environment(file.stem).items() <= expected.items(), file.name


def test_each_environment_holds_what_its_scripts_import_and_no_more():
    rules = "".join(file.read_text() for file in (ROOT / "rules").glob("*.smk"))
    needed = {}
    for rule in re.split(r"(?m)^(?:rule|checkpoint) ", rules):
        if script := re.search(r"scripts/(\w+)\.py", rule):
            imports = {CONDA_NAMES.get(name, name) for name in dependencies(script[1])[1]}
            name = re.search(r'conda:\n.*[/"](\w+)(?:\.yaml"|"\))', rule)[1]
            needed.setdefault(name, {"python"}).update(imports)
            for choice, (added, spared) in CHOICES.get(script[1], {}).items():
                needed[choice] = {"python", *imports, *added} - spared
    assert needed == {file.stem: set(environment(file.stem)) for file in ENVIRONMENTS}


def test_requests_grow_with_the_input_and_double_on_a_retry(tmp_path):
    memory, minutes = requests_of("find_bm25_neighbours", is_local=False).values()
    (tmp_path / "small").touch()
    (tmp_path / "large").mkdir()
    with (tmp_path / "large/sparse").open("wb") as file:
        file.truncate(10**9)
    small, large = [tmp_path / "small"], [tmp_path / "large"]
    assert memory({}, small, 1, 1) < memory({}, large, 1, 1) == memory({}, large, 1, 2) / 2
    assert minutes({}, small, 1) < minutes({"shard": "1-of-11"}, large, 1) < minutes({}, large, 1)
    assert minutes({}, large, 3) == 4 * minutes({}, large, 1)


def run(*arguments, **options):
    done = subprocess.run(list(map(str, arguments)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


@pytest.fixture
def checkout(tmp_path):
    files = run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in filter(lambda name: (ROOT / name).exists(), files.splitlines()):
        (copy := tmp_path / "checkout" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, copy)
    return tmp_path / "checkout"


@pytest.mark.slow
def test_the_readmes_commands_work_in_a_fresh_clone(checkout):
    (checkout / "exports").mkdir()
    table = topical_table(240).with_columns(unit=pl.col("journal"))
    table.write_csv(checkout / "exports/records.csv")
    blocks = re.findall(r"```sh\n(.*?)```", (checkout / "README.md").read_text(), re.DOTALL)
    run("bash", "-ec", "".join(blocks), cwd=checkout, env=os.environ | {"PYTHON": sys.executable})
    reports = {report.parent.name for report in checkout.glob("*/report.html")}
    assert reports == {"results", "my-results", "my-fields", "my-impact"}


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package_runs_anywhere_without_the_checkout(checkout, tmp_path, source):
    venv, elsewhere = tmp_path / "venv", tmp_path / "a folder"
    if source == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, checkout)
        (requirement,) = tmp_path.glob("*.whl")
    else:
        git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
        for step in (["init"], ["add", "."], ["commit", "--message", "Test"]):
            run(*git, *step, cwd=checkout)
        requirement = f"git+{checkout.as_uri()}"
    run(sys.executable, "-m", "venv", venv)
    run(venv / "bin/pip", "install", "--no-compile", requirement)
    shutil.rmtree(checkout)

    elsewhere.mkdir()
    assert "Relative accuracy" in run(venv / "bin/scifields", "demo", cwd=elsewhere)
    write_synthetic_corpus(elsewhere / "in.xml.gz", 300)
    study = [
        "study",
        "in.xml.gz",
        "--out",
        "study",
        "--set",
        "mesh_tree=none",
        "--set",
        "study.measures=EDC",
    ]
    assert "1  EDC" in run(venv / "bin/scifields", *study, cwd=elsewhere)
    assert list(venv.glob("lib/*/site-packages/scifields/pipeline/profiles/slurm/config.yaml"))


@pytest.fixture(scope="module")
def with_conda(tmp_path_factory):
    """Runs the demo through Snakemake, with or without an environment for each rule."""
    if not shutil.which("conda"):
        pytest.skip("conda is not on the PATH")
    prefix = os.environ.get("SNAKEMAKE_CONDA_PREFIX") or tmp_path_factory.mktemp("environments")

    def demo(folder, use_conda=True, **config):
        folder.mkdir(exist_ok=True)
        (folder / "mine.yaml").write_text(yaml.safe_dump(config))
        options = ["--sdm", "conda", "--conda-prefix", prefix] if use_conda else []
        arguments = ["--snakefile", ROOT / "Snakefile", "--cores", 2, "--configfile", "mine.yaml"]
        succeed(*arguments, *options, module="snakemake", cwd=folder)
        return folder / "results"

    demo.prefix = prefix
    return demo


@pytest.mark.slow
def test_the_demo_runs_in_conda_environments_with_the_same_results(with_conda, tmp_path):
    results = with_conda(tmp_path / "conda")
    assert_same_results(
        with_conda(tmp_path / "plain", use_conda=False), results, same_libraries=False
    )
    pythons = [
        re.search("Python: (.*)", log.read_text()) for log in (results / "logs").rglob("*.log")
    ]
    assert all(python[1].startswith(str(with_conda.prefix)) for python in pythons if python)

    # As Snakemake starts a script: the host has lxml, and this environment does not.
    python = re.search("Python: (.*)", (results / "logs/plan.log").read_text())[1] + "/bin/python"
    script = (
        f"import sys; sys.path += {[*sys.path, str(ROOT)]!r}; import importlib.util as u; "
        "{}print(bool(u.find_spec('lxml')))"
    )
    assert run(python, "-c", script.format(""), cwd=tmp_path) == "True\n"
    assert (
        run(python, "-c", script.format("import scifields.workflow.job; "), cwd=tmp_path)
        == "False\n"
    )


@pytest.mark.slow
def test_the_impact_runs_in_conda_environments_with_the_same_results(with_conda, tmp_path):
    places = [
        "Univ Oslo, Oslo, Norway.",
        "Lund Univ, Lund, Sweden.",
        "MIT, Cambridge, MA 02139 USA.",
    ]
    fields = {"WC": "Law; Art", "DA": "2020-01-01"}
    works = [
        wos_fields(
            n, TI=f"{['Wills', 'Vases'][n % 2]} {n}", C1=places[n % 3 :], TC=str(n % 40), **fields
        )
        for n in range(1, 91)
    ]
    (tmp_path / "in.txt").write_text(wos_text(*works))
    (tmp_path / "aliases.csv").write_text("alias,unit\nLund Univ,Lunds universitet\n")
    impact = {"field": "categories", "aliases": str(tmp_path / "aliases.csv"), "blocks": 2}
    config = {"inputs": [str(tmp_path / "in.txt")], "impact": impact}
    conda, plain = (with_conda(tmp_path / str(flag), flag, **config) for flag in (True, False))
    assert "Lunds universitet" in (conda / "impact/indicators.csv").read_text()
    for file in (plain / "impact").iterdir():
        assert file.read_bytes() == (conda / "impact" / file.name).read_bytes(), file.name


@pytest.mark.slow
@pytest.mark.parametrize("optimiser", ["leidenalg", "igraph"])
def test_the_stock_libraries_run_in_conda_environments(with_conda, tmp_path, optimiser):
    text = {"tagger": "spacy", "bm25": "rank_bm25"} if optimiser == "leidenalg" else {}
    results = with_conda(
        tmp_path, text=text, clustering={"optimiser": optimiser}, demo={"publications": 400}
    )
    assert len((results / "study/ranking.csv").read_text().splitlines()) == 1 + 11
