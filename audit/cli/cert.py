"""`audit cert`: signed evidence reports for a test lab."""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from audit.cli import options
from audit.cli.output import exit_with, print_json, progress, show, warn
from engine.errors import InputError

Clauses = Annotated[
    Path | None,
    options.file(
        "A TOML file of the lab's own requirements, to be judged beside the built-in ones."
    ),
]

app = Typer(
    name="cert",
    no_args_is_help=True,
    help="Issue and verify signed reports of evidence for a test lab. They are not certificates: "
    "only an accredited lab can certify.",
)


@app.command()
def issue(
    game_name: options.Game,
    output: Annotated[
        Path, Option("-o", "--output", metavar="FOLDER", help="A new folder for the report.")
    ],
    jurisdictions: Annotated[
        list[str] | None,
        Option(
            "--jurisdiction",
            metavar="NAME",
            help="Whose requirements to judge: gli-19, uk, pennsylvania, new-jersey, nevada, "
            "illinois or malta. May be repeated.  [default: all]",
        ),
    ] = None,
    clauses: Clauses = None,
    seed: Annotated[
        str | None,
        Option(
            metavar="HEX",
            help="The seed of the statistical tests, which the lab should choose.  [default: "
            "derived from the build and the game's math]",
        ),
    ] = None,
    quick: Annotated[
        bool,
        Option(
            "--quick",
            help="Make a quick trial report from small samples. The report says that it is one.",
        ),
    ] = False,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    as_json: options.Json = False,
) -> None:
    """Sign a report on a game, as cutcard's own software deals it. This takes some minutes."""
    from audit.cert.clauses.rows import judge, verdict_of
    from audit.cert.evidence.gather import Evidence
    from audit.cert.issue.signed_files import Draft
    from audit.cert.issue.summary import summary_document, summary_json
    from audit.simulate.cluster import workers_for
    from engine.home import Home

    home = Home.from_environment()
    draft = Draft.begin(home, game_name, output, jurisdictions or (), seed, quick, clauses)
    with workers_for(workers, cluster) as pool:
        evidence = Evidence(draft.game, draft.terms, pool, progress, draft.labs_clauses)
        rows = judge(evidence)
    with progress("Writing the report", None):
        draft.sign_and_write(evidence, rows)
    if as_json:
        print_json(summary_json(draft.terms, rows, output))
    else:
        show(summary_document(evidence, rows))
        _say_where(output)
    exit_with(verdict_of(rows))


@app.command()
def assess(
    submission_file: Annotated[Path, options.argument("SUBMISSION.toml")],
    output: Annotated[
        Path, Option("-o", "--output", metavar="FOLDER", help="A new folder for the report.")
    ],
    clauses: Clauses = None,
    workers: options.Workers = None,
    as_json: options.Json = False,
) -> None:
    """Sign a report on a supplier's game, RNG samples and histories."""
    from audit.cert import folder
    from audit.cert.assess.findings import Findings
    from audit.cert.assess.pages import summary_document
    from audit.cert.assess.rows import judge, verdict_of
    from audit.cert.assess.signed_files import report_files, summary_json, way_to
    from audit.cert.assess.submission import Submission
    from audit.cert.issue.signed_files import ReportKey
    from audit.cli.submission import CommandParsers
    from audit.workers import local_workers
    from engine.build import build_digest
    from engine.clock import wall_clock
    from engine.home import Home

    folder.check_free(output)
    commands = CommandParsers()
    submission = Submission.read(submission_file, clauses, commands, build_digest(), wall_clock())
    key = ReportKey.of(Home.from_environment())
    folder.check_free(output)  # again, as the keys may just have been made there
    with local_workers(workers) as pool:
        found = Findings.of_the_game(submission, progress).with_the_files(commands, pool, progress)
    rows = judge(found)
    with progress("Writing the report", None):
        folder.write_folder(output, report_files(found, rows, key, way_to(submission_file, output)))
    if as_json:
        print_json(summary_json(found, rows, output))
    else:
        show(summary_document(found, rows))
        _say_where(output)
    exit_with(verdict_of(found, rows))


def _say_where(output: Path) -> None:
    warn(
        f"Wrote {output}/. To verify it, the recipient needs your root public key, which "
        "`audit keys root` prints."
    )


@app.command()
def verify(
    folder: Annotated[Path, options.argument("FOLDER")],
    key_file: options.Key = None,
    rerun: Annotated[
        bool,
        Option(
            "--rerun",
            help="Also compute every figure and page again, and compare them with the report's. "
            "This takes as long as making the report.",
        ),
    ] = False,
    rerun_exact: Annotated[
        bool,
        Option(
            "--rerun-exact",
            help="Also compute the exact figures again, such as the RTP, but not the statistical "
            "tests.",
        ),
    ] = False,
    files: Annotated[
        Path | None,
        Option(
            metavar="FOLDER",
            help="The folder that holds the submitted files, for --rerun of an assessment.  "
            "[default: where they were when it was made, or beside the report]",
        ),
    ] = None,
    require_pass: Annotated[
        bool,
        Option(
            "--require-pass",
            help="Exit with 0 only if the report is genuine and its own verdict is also a pass.",
        ),
    ] = False,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    as_json: options.Json = False,
) -> None:
    """Check that a report is unchanged since it was signed. No network or database is needed."""
    from audit.cert.folder import Assessment
    from audit.cert.verify.result import check_report
    from engine.home import Home

    checked = check_report(folder, Home.from_environment(), key_file)
    if files and not (rerun and isinstance(checked.report, Assessment | None)):
        raise InputError(
            "--files is used only with --rerun, and only for an assessment. Leave it out."
        )
    if checked.report and (rerun or rerun_exact):
        from audit.cert.verify.reassess import locate, reassess
        from audit.cert.verify.rerun import rerun as compute_again
        from audit.cli.submission import CommandParsers
        from audit.simulate.cluster import workers_for

        with workers_for(workers, cluster) as pool:
            if isinstance(report := checked.report, Assessment):
                if located := locate(report, folder, files) if rerun else None:
                    checked.files = {"changed": located.changed, "missing": located.missing}
                checked.checks += reassess(report, located, CommandParsers(), pool, progress)
            else:
                checked.checks += compute_again(report, not rerun, pool, progress)
    if require_pass:
        checked.require_pass()
    if as_json:
        print_json(checked.json())
    else:
        show(checked.document())
    exit_with(checked.verdict)
