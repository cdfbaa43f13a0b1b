"""`audit build`: the fingerprint of the code that deals."""

from pathlib import Path
from typing import Annotated

from typer import Typer, echo

from audit.cli import options
from audit.cli.export import check_destination, new_file
from audit.cli.output import exit_with, print_json, say
from audit.verdict import Verdict, announcement

app = Typer(
    name="build",
    no_args_is_help=True,
    help="List and check the SHA-256 hashes of the code and games that deal: rng/, engine/ and "
    "paytables/.",
)


@app.command()
def manifest(
    output: options.OptionalOutput = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """List each file's SHA-256 hash. `sha256sum -c` checks the list in the packages' folder."""
    from engine import build as running

    check_destination(output, force, formats=())
    written = running.manifest()
    if output:
        with new_file(output) as file:
            file.write(written)
    if as_json:
        folder = str(Path(running.__file__).parents[1])
        print_json(
            {"build": running.build_digest(), "folder": folder, "files": running.fingerprints()}
        )
    elif not output:
        echo(written, nl=False)


@app.command()
def verify(
    source: Annotated[Path, options.argument("MANIFEST|REPORT")],
    key_file: options.Key = None,
    as_json: options.Json = False,
) -> None:
    """Compare this installation with a manifest or a report. Each file that differs is named."""
    from audit.cert.manifest import differences, in_words
    from audit.cert.verify.trusted import examined_build
    from audit.verify.mismatch import MismatchError
    from engine.build import build_digest, fingerprints
    from engine.home import Home

    try:
        expected = examined_build(source, Home.from_environment(), key_file)
        found = differences(expected, fingerprints())
        problem = in_words(found) and (
            "This installation is not the build that was examined: some files in rng/, engine/ or "
            f"paytables/ differ. {in_words(found)}"
        )
    except MismatchError as mismatch:
        found, problem = (
            differences({}, {}),
            (
                "The installation was not checked, because the report itself does not verify. "
                f"{mismatch}"
            ),
        )
    verdict = Verdict.FAIL if problem else Verdict.PASS
    conclusion = problem or (
        "Every file in rng/, engine/ and paytables/ is the same as in the examined build. "
        f"Libraries and other files were not checked. The build's digest is {build_digest()}."
    )
    facts = {"verdict": verdict, "conclusion": conclusion, "build": build_digest(), **found}
    say(announcement(verdict, conclusion), facts, as_json)
    exit_with(verdict)
