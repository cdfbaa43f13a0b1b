"""The entry point: lists the commands, and turns each refusal into a sentence and an exit code."""

import os
import sys
from typing import NoReturn

import click

from audit.cli import (
    build,
    cert,
    games,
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
from audit.cli.output import ExitCode, discard_output, print_json
from audit.render.model import printable
from audit.verdict import Verdict
from engine.errors import InputError, UnavailableError, UnsupportedError
from rng.errors import GeneratorError

app = click.Group(
    "audit",
    [
        games.games,
        rtp.rtp,
        strategy.strategy,
        strategy.advise,
        simulate.simulate,
        play.play,
        rounds.rounds,
        replay.replay,
        log.log,
        monitor.monitor,
        keys.keys,
        rng.rng,
        cert.cert,
        build.build,
        serve.serve,
        tokens.tokens,
        serve.verifier,
    ],
    help="""Exact game math, replayable rounds and RNG audits.

    GAME is the id of a shipped game, or the path of a game file.
    """,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)

click.version_option(package_name="cutcard", message="cutcard %(version)s")(app)


def main(arguments: list[str] | None = None) -> None:
    # Idle BLAS threads can cost more CPU time than a whole analysis.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        _run(arguments)
    except click.exceptions.Exit as stop:
        sys.exit(stop.exit_code)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(ExitCode.BAD_INPUT)
    except click.UsageError as error:
        _stop(ExitCode.BAD_INPUT, _usage_sentence(error))
    except KeyboardInterrupt:
        sys.exit(ExitCode.INTERRUPTED)
    except BrokenPipeError:
        # The reader has gone, as `head` does. That must not look like a failed check.
        discard_output()
        sys.exit(ExitCode.PIPE_CLOSED)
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
            f"Internal error ({error!r}); set CUTCARD_DEBUG=1 to see where it arose.",
        )
    sys.exit(ExitCode.DONE)


def _run(arguments: list[str]) -> None:
    try:
        with app.make_context("audit", arguments) as context:
            app.invoke(context)
    finally:
        sys.stdout.flush()


def _usage_sentence(error: click.UsageError) -> str:
    if isinstance(error, click.BadParameter) and error.param and error.message.startswith("must"):
        return f"{error.param.opts[-1]} {error.message}."
    message = error.format_message().rstrip(".")
    hint = f"`{error.ctx.command_path if error.ctx else 'audit'} --help`"
    return message if message.endswith(("?", "?)")) else f"{message}; see {hint}."


def _stop(code: ExitCode, message: str) -> NoReturn:
    print(f"audit: {printable(message)}", file=sys.stderr)
    sys.exit(code)
