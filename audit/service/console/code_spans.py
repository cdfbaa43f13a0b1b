"""Text between backticks, shown as code. Sentences that also reach a terminal mark it so."""

import re

from markupsafe import Markup, escape

from audit.render.model import printable

_OUTSIDE_A_TAG = r"(?![^<]*>)"
_ANY_SPAN = re.compile(r"`([^`<>]+)`" + _OUTSIDE_A_TAG)
_COMMAND = re.compile(r"`(audit [^`<>]+)`" + _OUTSIDE_A_TAG)


def with_code(text: str) -> Markup:
    """Plain text or markup as HTML, with whatever stands between backticks as code."""
    return _marked_up(_ANY_SPAN, "code", text)


def with_commands(text: str) -> Markup:
    """The same for our commands only, so that a name quoted from the log keeps its backticks."""
    return _marked_up(_COMMAND, "kbd", text)


def _marked_up(span: re.Pattern[str], tag: str, text: str) -> Markup:
    html = text if isinstance(text, Markup) else escape(printable(text))
    return Markup(span.sub(rf"<{tag}>\1</{tag}>", str(html)))
