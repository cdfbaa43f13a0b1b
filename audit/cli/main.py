"""The entry point: lists the commands, and turns each refusal into a sentence and an exit code."""

import os
import sys
from collections.abc import Iterable
from typing import Annotated, NoReturn

import typer

from audit.cli import (
    build,
    cert,
    games,
    history,
    keys,
    log,
    monitor,
    play,
    replay,
    rng,
    rounds,
    rtp,
    serve,
    simulate,
    strategy,
    tokens,
)
from audit.cli.output import ExitCode, discard_output, print_json, use_utf8
from audit.cli.questions import help_lines
from audit.files.question import UnclearFileError
from audit.render.model import printable
from audit.verdict import Verdict
from engine.errors import InputError, UnavailableError, UnsupportedError
from rng.errors import GeneratorError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,  # plain help, in which "[default: all]" is text and not a style
    context_settings={"help_option_names": ["-h", "--help"]},
)
for group in (
    games,
    rtp,
    strategy,
    simulate,
    play,
    rounds,
    replay,
    log,
    monitor,
    history,
    keys,
    rng,
    cert,
    build,
    serve,
    tokens,
):
    app.add_typer(group.app)


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        from importlib.metadata import version

        print(f"cutcard {version('cutcard')}")
        raise typer.Exit


@app.callback()
def audit(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Show the version and exit."
        ),
    ] = False,
) -> None:
    """Exact game math, replayable rounds and RNG audits.

    RTP (return to player) is the share of all stakes that a game pays back in the long run. An RNG
    is a random number generator. GAME is the id of a shipped game, which `audit games` lists, or
    the path of a game file.
    """


command = typer.main.get_command(app)


def main(arguments: list[str] | None = None) -> None:
    """Run `audit` with these arguments, or else the process's own, and exit."""
    # Idle BLAS threads can cost more CPU time than a whole analysis.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    use_utf8()
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        _run(arguments)
    except typer.Exit as stop:
        sys.exit(stop.exit_code)
    except typer.TyperException as error:
        if error.message.startswith("Usage:"):  # a group was given no command, so this is its help
            print(error.message, file=sys.stderr)
            sys.exit(ExitCode.BAD_INPUT)
        _stop(ExitCode.BAD_INPUT, _usage_sentence(error))
    except KeyboardInterrupt:
        sys.exit(ExitCode.INTERRUPTED)
    except BrokenPipeError:
        # The reader has gone, as `head` does. That must not look like a failed check.
        discard_output()
        sys.exit(ExitCode.PIPE_CLOSED)
    except UnclearFileError as error:
        _stop(ExitCode.BAD_INPUT, str(error), help_lines(error, arguments))
    except InputError as error:
        _stop(ExitCode.BAD_INPUT, str(error))
    except UnsupportedError as error:
        if "--json" in arguments:
            print_json({"verdict": Verdict.INSUFFICIENT, "conclusion": str(error)})
        _stop(ExitCode.CANNOT_JUDGE, str(error))
    except (UnavailableError, GeneratorError, OSError) as error:
        _stop(ExitCode.COULD_NOT_RUN, str(error))
    except Exception as error:
        if os.environ.get("CUTCARD_DEBUG"):
            raise
        _stop(
            ExitCode.COULD_NOT_RUN,
            f"Internal error ({error!r}). This is a fault in cutcard, and no verdict was reached. "
            "To see where the error arose, set CUTCARD_DEBUG=1 and run the command again.",
        )
    sys.exit(ExitCode.DONE)


def _run(arguments: list[str]) -> None:
    # Calling `app` would exit with 1 on a closed pipe, which here means a failed check.
    try:
        with command.make_context("audit", list(arguments)) as context:
            command.invoke(context)
    finally:
        sys.stdout.flush()


def _usage_sentence(error: typer.TyperException) -> str:
    """Return one line for a mistake in the arguments. Typer exports few of their classes."""
    if isinstance(error, typer.BadParameter) and error.param and error.message.startswith("must"):
        return f"{error.param.opts[-1]} {error.message}."
    if close_names := getattr(error, "possibilities", None):
        return f"{error.message}. Did you mean {' or '.join(sorted(close_names))}?"
    # Typer lists choices one to a line, and passes on pydantic's name for a kind of error.
    message = error.format_message().replace("\n\t", " ").replace("Value error, ", "").rstrip(".")
    context = getattr(error, "ctx", None)
    hint = f"`{context.command_path if context else 'audit'} --help`"
    return message if message.endswith("?") else f"{message}; see {hint}."


def _stop(code: ExitCode, message: str, more_lines: Iterable[str] = ()) -> NoReturn:
    for line in (f"audit: {message}", *more_lines):
        print(printable(line), file=sys.stderr)
    sys.exit(code)
