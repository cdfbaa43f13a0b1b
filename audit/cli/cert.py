"""`audit cert`: signed evidence reports for a test lab."""

import sys
from pathlib import Path

import click

from audit.cli import options
from audit.cli.output import exit_with, print_json, progress, show
from audit.render.model import printable


@click.group()
def cert() -> None:
    """Issue and check signed evidence reports. Only an accredited lab certifies."""


@cert.command()
@options.game_argument
@click.option("-o", "--output", type=click.Path(path_type=Path), metavar="FOLDER", required=True)
@click.option(
    "--jurisdiction",
    "jurisdictions",
    metavar="NAME",
    multiple=True,
    help="gli-19, uk, pennsylvania, new-jersey or malta. May be repeated.  [default: all]",
)
@click.option("--seed", metavar="HEX", help="The lab's own.  [default: from the build and rules]")
@click.option("--quick", is_flag=True, help="Small samples, and marked so.")
@options.workers_options
@options.json_flag
def issue(
    game_name: str,
    output: Path,
    jurisdictions: tuple[str, ...],
    seed: str | None,
    quick: bool,
    workers: int | None,
    cluster: str | None,
    as_json: bool,
) -> None:
    """Examine a game and the generator, and write a signed report. It takes some minutes."""
    from audit.cert.clauses.rows import judge, verdict_of
    from audit.cert.evidence.gather import Evidence
    from audit.cert.issue.signed_files import Draft
    from audit.cert.issue.summary import summary_document, summary_json
    from audit.simulate.cluster import workers_for
    from engine.home import Home

    draft = Draft.begin(Home.from_environment(), game_name, output, jurisdictions, seed, quick)
    with workers_for(workers, cluster) as pool:
        evidence = Evidence(draft.game, draft.terms, pool, progress)
        rows = judge(evidence)
    with progress("Writing the report", None):
        draft.sign_and_write(evidence, rows)
    if as_json:
        print_json(summary_json(draft.terms, rows, output))
    else:
        show(summary_document(evidence, rows))
        print(
            f"Wrote {printable(str(output))}. Its checker needs `audit keys root`.", file=sys.stderr
        )
    exit_with(verdict_of(rows))


@cert.command()
@click.argument("folder", type=click.Path(path_type=Path))
@options.key_option
@click.option(
    "--rerun", is_flag=True, help="Compute every figure again. It takes as long as issuing."
)
@click.option("--rerun-exact", is_flag=True, help="Compute only the exact figures again.")
@click.option("--require-pass", is_flag=True, help="Pass only if the report's own verdict is pass.")
@options.workers_options
@options.json_flag
def verify(
    folder: Path,
    key_file: Path | None,
    rerun: bool,
    rerun_exact: bool,
    require_pass: bool,
    workers: int | None,
    cluster: str | None,
    as_json: bool,
) -> None:
    """Check that a report is as it was signed. No network or database is needed."""
    from audit.cert.verify.result import check_report
    from engine.home import Home

    checked = check_report(folder, Home.from_environment(), key_file)
    if checked.report and (rerun or rerun_exact):
        from audit.cert.verify.rerun import rerun as compute_again
        from audit.simulate.cluster import workers_for

        with workers_for(workers, cluster) as pool:
            checked.checks += compute_again(checked.report, not rerun, pool, progress)
    if require_pass:
        checked.require_pass()
    if as_json:
        print_json(checked.json())
    else:
        show(checked.document())
    exit_with(checked.verdict)
