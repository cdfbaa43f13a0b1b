"""A game column under a heading that is not known. Pooled with others, a short game could pass."""

import shlex
from collections.abc import Sequence

from audit.monitor.operator_export.headings import bare
from audit.monitor.operator_export.layout import Layout
from audit.monitor.operator_export.model import Hints
from engine.schema import quoted


def refuse_unread_games(columns: Sequence[Sequence[str]], layout: Layout, hints: Hints) -> None:
    if "game" in layout.columns or "game" in hints.columns:
        return
    wanted = {bare(name) for name in hints.game_names} - {""}
    for at, cells in enumerate(columns):
        if at in layout.columns.values():
            continue
        # Two letters rule out most columns, far sooner than each cell can be made bare.
        text = "".join(cells).lower().replace(" ", "")
        may_be_there = not text.isascii() or any(name[:2] in text for name in wanted)
        if may_be_there and not wanted.isdisjoint(map(bare, set(cells))):
            heading = layout.header.cells[at]
            raise layout.header.refusal(
                f"{quoted(heading)} holds this game's name, so it may hold others; pick its rows "
                f"with --column game={shlex.quote(heading)}, or read all with --column game=none."
            )
