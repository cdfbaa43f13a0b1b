"""A progressive's break-even, as a part of the PAR sheet."""

from audit.render.figures import exact, percent
from audit.render.model import Cell, Section, Table
from audit.rtp.break_even import BreakEven
from engine.catalog.game import Game
from engine.games.video_poker.categories import hand_in_words
from engine.words import counted


def break_even_section(game: Game, found: BreakEven) -> Section:
    """Return the section with the least pay, and the RTP at that pay and one coin below."""
    rtps = {found.pay: found.rtp, found.pay - 1: found.rtp_below}
    rows: list[list[Cell]] = [
        [pay, percent(rtp), exact(rtp)["fraction"]] for pay, rtp in rtps.items() if rtp is not None
    ]
    return Section("Break-even", [_conclusion(game, found), Table(["Pay", "RTP", "Exactly"], rows)])


def break_even_json(game: Game, found: BreakEven) -> dict[str, object]:
    return {
        "break_even": found.pay,
        "break_even_details": {
            "line": found.line,
            "coins": found.coins,
            "present_pay": found.present_pay,
            "rtp": exact(found.rtp),
            "rtp_one_coin_less": None if found.rtp_below is None else exact(found.rtp_below),
            "conclusion": _conclusion(game, found),
        },
    }


def _conclusion(game: Game, found: BreakEven) -> str:
    line = hand_in_words(found.line)
    pay = f"once {line} pays {found.pay:,} coins" if found.pay else f"even if {line} pays nothing"
    bet = counted(found.coins, "coin")
    already = ", so the game already returns 100% or more"
    sentences = [
        f"With a bet of {bet}, the game returns at least 100% {pay}, {found.play}.",
        (
            f"That hand pays {found.present_pay:,} coins "
            f"now{already * (found.pay <= found.present_pay)}."
        ),
    ]
    if game.omissions:
        sentences.append(
            "Part of the paytable was left out of this game file, so this is not the break-even "
            "of the whole game."
        )
    return " ".join(sentences)
