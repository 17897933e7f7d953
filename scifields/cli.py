"""The `scifields` command."""

import os
import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from scifields.errors import UserError

app = typer.Typer(
    help="Find research fields, the measure that clusters them best, and citation impact.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Inputs = Annotated[
    list[Path] | None,
    typer.Argument(metavar="INPUT...", help="Files of records, or folders of them."),
]
Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The results folder. [default: results]")
]
Cores = Annotated[int | None, typer.Option(min=1, metavar="N", help="Cores to use. [default: all]")]
ConfigFile = Annotated[
    Path | None, typer.Option("--config", metavar="FILE", help="Settings, in YAML.")
]
Assignments = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="KEY=VALUE", help="One setting, such as study.years=[2013,2017]."
    ),
]
Profile = Annotated[
    str | None, typer.Option(metavar="NAME", help="A Snakemake profile: slurm, or a folder.")
]


@app.command("impact", help="Give the citation impact of countries, institutions or other units.")
@app.command("fields", help="Find and label the research fields, and write a report.")
@app.command("study", help="Rank the relatedness measures by the accuracy of their clusters.")
@app.command("corpus", help="Only read the input into tables of publications and citations.")
@app.command("run", help="Do everything that the input allows.")
def run(
    context: typer.Context,
    inputs: Inputs = None,
    out: Out = None,
    cores: Cores = None,
    config: ConfigFile = None,
    assignments: Assignments = None,
    profile: Profile = None,
) -> None:
    _execute(context.info_name or "run", inputs, out, cores, config, assignments, profile)


@app.command("simulate", help="Run the two simulations of Sağlam and Friggens (2018).")
@app.command("demo", help="Run on a synthetic corpus, with no network.")
def without_input(
    context: typer.Context,
    out: Out = None,
    cores: Cores = None,
    config: ConfigFile = None,
    assignments: Assignments = None,
    profile: Profile = None,
) -> None:
    _execute(context.info_name or "demo", None, out, cores, config, assignments, profile)


@app.command()
def fetch(
    query: Annotated[str, typer.Argument(help="A search, as on PubMed's website.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to fill.")] = Path("records"),
    config: ConfigFile = None,
    assignments: Assignments = None,
) -> None:
    """Download PubMed records and iCite's citations. A key in NCBI_API_KEY makes it faster."""
    from scifields.fetch import download
    from scifields.fetch.eutils import PubMed
    from scifields.fetch.icite import ICite
    from scifields.workflow.progress import showing_progress
    from scifields.workflow.settings import load

    settings = load(config, assignments or ()).fetch
    pubmed = PubMed(settings.eutils, os.environ.get("NCBI_API_KEY"), settings.email)
    with showing_progress() as on_step:
        outcome = download.fetch(query, out, pubmed, ICite(settings.icite), on_step)
    print(f"{outcome}\nNext: scifields run {shlex.quote(str(out))}")


def _execute(
    command: str,
    inputs: list[Path] | None,
    out: Path | None,
    cores: int | None,
    file: Path | None,
    assignments: list[str] | None,
    profile: str | None,
) -> None:
    # Imported here, so that --help is instant.
    from scifields.workflow.launch import launch_with_fallback
    from scifields.workflow.progress import closing_words, showing_progress, simulated
    from scifields.workflow.settings import load

    settings = load(file, assignments or ())
    takes_input = command not in ("demo", "simulate")
    names = list(map(str, inputs or settings.inputs)) if takes_input else []
    if takes_input and not names:
        raise UserError("No input was given. Name a file or a folder, or try `scifields demo`.")
    settings = settings.model_copy(
        update={"inputs": names, "results": str(out or settings.results)}
    )
    target = "all" if command in ("run", "demo") else command
    try:
        with showing_progress() as on_step:
            results = launch_with_fallback(settings, target, cores, profile, on_step)
    except KeyboardInterrupt:
        raise UserError("Interrupted. The same command carries on from there.") from None
    print(simulated(results) if command == "simulate" else closing_words(results))


def main() -> None:
    try:
        app(prog_name="scifields")
    except (UserError, OSError) as error:
        sys.exit(f"error: {error}")
