"""What a game's exact math says of a clause, whoever's software deals the game."""

from collections.abc import Callable
from fractions import Fraction

from audit.cert.clauses.requirements import Clause
from audit.cert.clauses.status import Answer, Status
from audit.render.figures import one_in, percent
from audit.render.model import text_of
from audit.rtp.contract import GameMath, TopAward
from engine.catalog.game import Game

INCOMPLETE = Answer(
    Status.NOT_TESTED,
    "Part of the paytable was left out of the game file, so its figures do not describe the whole "
    "game.",
)
_MOST_AWARDS_LISTED = 3


def rtp(game: Game, math: GameMath, clause: Clause) -> Answer:
    """Answer whether every wager's RTP is within the clause's limits."""
    if game.omissions:
        return INCOMPLETE
    rtps = math.every_rtp()
    lowest, highest = min(rtps, key=rtps.__getitem__), max(rtps, key=rtps.__getitem__)
    floor, at_most, below = (
        Fraction(str(each)) / 100 for each in (clause.at_least, clause.at_most, clause.below)
    )

    def is_too_high(value: Fraction) -> bool:
        return bool((at_most and value > at_most) or (below and value >= below))

    if len(rtps) == 1:
        sentence = f"The RTP is {percent(rtps[lowest]).text} {lowest}."
    else:
        ends = [("lowest", lowest)] * bool(floor) + [("highest", highest)] * bool(at_most or below)
        parts = [f"{end} RTP is {percent(rtps[basis]).text} {basis}" for end, basis in ends]
        sentence = f"The {', and the '.join(parts)}."
    if math.strategy:
        sentence += f" That is under the {math.strategy.name} strategy."
    # A cap on a round's length can only lower the RTP of the game as it is dealt.
    lost = math.most_lost_to_cap
    if rtps[lowest] < floor or is_too_high(rtps[highest] - lost):
        return Answer(Status.FAIL, sentence)
    if (floor and rtps[lowest] - lost < floor) or is_too_high(rtps[highest]):
        return Answer(
            Status.NOT_TESTED,
            f"{sentence} The game limits how long a round can last, which may lower the RTP to "
            f"{percent(max(rtps[lowest] - lost, Fraction(0))).text}. So it is not known whether "
            "the RTP meets the requirement.",
        )
    return Answer(Status.PASS, sentence)


def top_award(game: Game, math: GameMath, clause: Clause) -> Answer:
    """Answer whether each wager's highest listed pay comes as often as the clause requires."""
    if game.omissions:
        return INCOMPLETE
    awards = sorted(math.top_awards(), key=lambda each: each.least_chance)
    if not awards:
        return Answer(Status.NOT_TESTED, "The paytable lists no award.")
    too_rare = [each for each in awards if each.most_chance * clause.one_in < 1]
    unsure = [each for each in awards if each.least_chance * clause.one_in < 1]
    shown = too_rare or unsure or awards[:1]
    sentences = ["The highest pay in the paytable is taken to be the highest advertised award."]
    if awards[1:] and not unsure:
        sentences.append(
            f"The award was checked at all {len(awards)} wagers. Its longest odds follow."
        )
    sentences += map(_odds, shown[:_MOST_AWARDS_LISTED])
    if more := len(shown[_MOST_AWARDS_LISTED:]):
        sentences.append(f"The award is also too rare, or may be, at {more} more of the wagers.")
    if too_rare:
        sentences.append("The odds must therefore be shown to the player.")
        return Answer(Status.DEVIATION, " ".join(sentences))
    return Answer(Status.NOT_TESTED if unsure else Status.PASS, " ".join(sentences))


def _odds(award: TopAward) -> str:
    least, most = (text_of(one_in(each)) for each in (award.least_chance, award.most_chance))
    if not award.most_chance:
        odds = "can never be won"
    elif award.least_chance == award.most_chance:
        odds = f"comes once in {least} games"
    elif award.least_chance:
        odds = f"comes at least once in {least} games, and at most once in {most}"
    else:
        odds = f"comes at most once in {most} games"
    return f"{award.wager}, {award.name} {odds}."


OF_THE_MATH: dict[str, Callable[[Game, GameMath, Clause], Answer]] = {
    "rtp": rtp,
    "top_award": top_award,
}
