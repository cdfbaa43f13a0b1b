"""Lists every option that an export still needs, so that the user reruns only once."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from audit.files.question import Options, UnclearFileError
from audit.monitor.operator_export.model import WIN_ROLES, Hints

_MOST_QUESTIONS = 12


def with_further_questions(
    question: UnclearFileError, hints: Hints, read: Callable[[Hints], object]
) -> UnclearFileError:
    """The question, with the options that it and each later one suggest."""
    further: list[str] = []
    latest, names = question, set[str]()
    while latest.options and len(further) < _MOST_QUESTIONS:
        hints, names = _answered(hints, latest.options), names | latest.options.keys()
        try:
            read(hints)
            break
        except UnclearFileError as error:
            latest = error
            further.append(str(error))
    options = {name: values for name, values in _as_options(hints).items() if name in names}
    return UnclearFileError(str(question), options, question.preview, further)


def _answered(hints: Hints, options: Options) -> Hints:
    given: dict[str, Any] = {name: values or () for name, values in options.items()}
    named = dict(each.split("=", 1) for each in given.get("--column", ()))
    # A new meaning for the column that gives the win replaces the old.
    outdated = WIN_ROLES if named.keys() & set(WIN_ROLES) else ()
    columns = {role: heading for role, heading in hints.columns.items() if role not in outdated}
    return replace(
        hints,
        columns=columns | named,
        ignored=(*hints.ignored, *given.get("--ignore-column", ())),
        skip=(*hints.skip, *map(int, given.get("--skip", ()))),
        nets_corrections=hints.nets_corrections or "--net-corrections" in given,
        decimal_mark=given.get("--decimal-mark", [hints.decimal_mark])[0],
        date_order=given.get("--date-order", [hints.date_order])[0],
    )


def _as_options(hints: Hints) -> Options:
    return {
        "--column": tuple(f"{role}={heading}" for role, heading in hints.columns.items()),
        "--ignore-column": tuple(hints.ignored),
        "--skip": tuple(map(str, sorted(hints.skip))),
        "--net-corrections": (),
        "--decimal-mark": (hints.decimal_mark or "",),
        "--date-order": (hints.date_order or "",),
    }
