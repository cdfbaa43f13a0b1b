"""Rules that a slot's tables do not hold, but that its options, titles and notes speak of."""

import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from audit.game_import.account import INCOMPLETE, Account, Questions
from audit.game_import.cells import words
from audit.game_import.slot.choices import NONE, SlotChoices
from audit.game_import.slot.sources import Tables
from audit.game_import.slot.symbols import Roles
from engine.errors import InputError
from engine.schema import quoted

_NOT_MODELLED = {
    "cascades": r"cascad\w*|tumbl\w*|avalanches?",
    "cluster pays": r"clusters?",
    "sticky wilds": r"sticky",
    "expanding symbols": r"expand\w*",
    "moving or added wilds": r"(?:walking|roaming|shifting|random|extra) wilds?",
    "variable rows": r"mega ?ways|variable rows",
    "pays from the right": r"both ways|both directions|right to left|either direction",
    "runs that begin on any reel": r"(?:from|(?:start|begin)\w* (?:on|at|in)) any (?:reel|position)"
    r"|any adjacent (?:reel|position)s?",
    "a cap on wins": r"(?:win|payout|pay out)\w*(?: \w+){0,4} (?:capped|limited)"
    r"|(?:win|payout) (?:cap|limit)s?",
    "wild multipliers that combine": r"multipliers (?:\w+ ){0,3}(?:together|each other|stack)",
    "a multiplier that changes": r"(?:increasing|growing|random) multipliers?"
    r"|multipliers? (?:increase|grow|rise)s?",
    "a bonus game": r"bonus (?:game|round|wheel)s?|pick (?:bonus|game|me)"
    r"|hold (?:and |n )?(?:spin|win)",
    "respins or nudges": r"re ?spins?|nudges?",
    "mystery symbols": r"mystery symbols?",
    "a progressive jackpot": r"progressive",
    "weighted stops": r"weighted|virtual (?:reel|stop)s?",
}
_FREE_SPINS = r"free ?(?:spin|game)s?"
# What a note may speak of, and the option that answers it.
_NEEDS_OPTION = {
    "free spins": (_FREE_SPINS, "free_spins"),
    "a wild": (r"wilds?|substitutes?", "wild"),
    "a scatter": (r"scatters?", "scatter"),
    "the cost of a spin": (r"(?:bet|costs?|stake|wager)s?(?: \w+){0,3} [0-9]+|total bet", "bet"),
}
_MULTIPLIES = r"multipl(?:ier|ied|ies|y)\w*|(?:doubl|tripl|trebl)(?:es|ed|ing)|[0-9]+ x|x [0-9]+"
_STANDS_IN = re.compile(r"\b(?:substitut\w*|replaces?|stands? in)\b", re.IGNORECASE)
_EXCEPT = re.compile(
    r"\b(?:except\w*|but|not|never|excl\w*|apart from|other than|(?<!\breels )only)\b",
    re.IGNORECASE,
)
_ROWS_OF_A_STRIP = 5


def _says(pattern: str, text: str) -> bool:
    return bool(re.search(rf"(?<!\bno )(?<!\bnot )(?<!\bnon )\b(?:{pattern})\b", words(text)))


def _mechanic_in(text: str) -> str | None:
    return next((kind for kind, pattern in _NOT_MODELLED.items() if _says(pattern, text)), None)


def _other_wild_in(text: str, paying: Collection[str]) -> str | None:
    """Whether the text has a wild stand in for the scatter, or not for some `paying` symbol."""
    for sentence in filter(_STANDS_IN.search, re.split(r"[\n.;]", text)):
        included, *exceptions = _EXCEPT.split(sentence, maxsplit=1)
        if _says(r"(?:including|incl|even|also|and)(?: for)?(?: the)? scatters?", included):
            return "a wild that stands in for the scatter"
        listed = re.sub(r"\breels?\b[\d\s,&-]*(?:and \d+)?", "", "".join(exceptions), flags=re.I)
        for symbol in paying:
            case = re.IGNORECASE if len(symbol) > 1 else 0  # the symbol A is not the word "a"
            if re.search(rf"(?<!\w){re.escape(symbol)}s?(?!\w)", listed, case):
                return "a wild that stands in for only some symbols"
    return None


def check_notes(
    tables: Tables,
    choices: SlotChoices,
    paying: Collection[str],
    questions: Questions,
    account: Account,
) -> None:
    """Refuse, ask about or record every feature that the text around the tables speaks of.

    The `paying` symbols are those that a wild stands in for.
    """

    def feature_in(text: str) -> str | None:
        return _mechanic_in(text) or _other_wild_in(text, paying)

    texts: dict[str, str] = {}  # by where it stands
    for table in tables.each():
        for row, text in table.notes:
            if (kind := feature_in(text)) and not table.is_kept(row):
                raise row.refusal(
                    f"{quoted(text)} suggests {kind}, which cutcard does not model for slots. If "
                    "you have a table of the slot's prizes and their weights, import that with "
                    f"--family wheel. If the game has no such feature, give {table.to_keep(row)}. "
                    f"To import the game without the feature, give {table.to_skip(row)}. "
                    f"{INCOMPLETE}"
                )
            if kind:
                account.doubt(
                    f"The game is assumed not to have the feature that {quoted(text)} suggests."
                )
            texts[f"{quoted(text)} on {row.place} of {table.title}"] = text
        for row in table.left_out:
            is_unanswered = any(_unanswered(row.text, choices))
            is_recorded = any(quoted(row.text) in each for each in account.omissions)
            if (is_unanswered or feature_in(row.text)) and not is_recorded:
                account.omit_rows(table.title, [row])
    account.keep_notes(text for text in texts.values() if not feature_in(text))
    for sheet, text in tables.other_sheets.items():
        account.doubt(
            f"The sheet {quoted(sheet)} was not read, and is assumed to add nothing to the game."
        )
        by_name = "a bonus game" if _says("bonus|jackpots?", sheet) else None
        if kind := feature_in(f"{sheet}\n{text}") or by_name:
            account.omit(f"the sheet {quoted(sheet)}, which suggests {kind}")
        texts[f"The sheet {quoted(sheet)}"] = f"{sheet}\n{text}"
    for source, text in tables.other_cells.items():
        account.doubt(
            f"The other cells of {source} were not read, and are assumed to add nothing to the "
            "game."
        )
        if kind := feature_in(text):
            account.omit(f"text outside the ranges of --cells, which suggests {kind}")
        texts[f"Text outside the ranges in {source}"] = text

    for where, text in texts.items():
        if (choices.free_spins or "").casefold() == NONE and _says(_FREE_SPINS, text):
            account.doubt(f"{where} mentions free spins, but the imported game has none.")
            break
    open_points: dict[str, str] = {}
    for where, text in texts.items():
        for subject, options in _unanswered(text, choices):
            open_points.setdefault(
                options, f"{where} mentions {subject}. Say what the game has with {options}."
            )
    for options, sentence in open_points.items():
        if not questions.mention(options):
            questions.add(sentence)


def check_names(
    path: Path, names: Sequence[str], choices: SlotChoices, questions: Questions, account: Account
) -> None:
    """Ask about or record a feature in the file's name, or the wild's and scatter's `names`."""
    if choices.name is None and (kind := _mechanic_in(path.stem)):
        questions.add(
            f"The file's name suggests {kind}, which cutcard does not model for slots. If the game "
            "has no such feature, give the game's true name with --name."
        )
    for name in dict.fromkeys(names):
        if kind := _mechanic_in(name):
            account.omit(f"the {kind} that the symbol {quoted(name)} suggests")
        for subject, option in _unanswered(name, choices):
            if option.endswith("multiplier") and not questions.mention(option):
                questions.add(f"{quoted(name)} suggests {subject}; give that with {option}.")


def check_unread_strips(
    tables: Tables, symbols: Collection[str], reels: int, questions: Questions
) -> None:
    """Ask about strips that were not read, before free spins are put on the base strips."""
    known = {symbol.casefold() for symbol in symbols}
    places = [(f"The sheet {quoted(name)}", text) for name, text in tables.other_sheets.items()]
    places += [(f"The rest of {source}", text) for source, text in tables.other_cells.items()]
    for where, text in places:
        rows = (line.casefold().split(", ") for line in text.splitlines())
        if sum(sum(cell in known for cell in row) >= reels for row in rows) >= _ROWS_OF_A_STRIP:
            questions.add(
                f"{where} seems to hold another set of reel strips. If free spins use them, name "
                "them with --free-reels or --cells free=RANGE. If not, give --free-reels none."
            )
            return


def check_number_of_lines(tables: Tables, lines: int, account: Account) -> None:
    """Warn of a title that gives the game more or fewer lines than were read."""
    for _row, text in (note for table in tables.each() for note in table.notes):
        said = re.search(
            r"\b([0-9]{1,4}) (?:pay ?|win ?)?lines\b|\blines ([0-9]{1,4})$", words(text)
        )
        if said and int(said[1] or said[2]) != lines:
            account.doubt(f"The game has the {lines} lines that were read, despite {quoted(text)}.")
            return


def _unanswered(text: str, choices: SlotChoices) -> Iterator[tuple[str, str]]:
    """What the text speaks of that no option has settled, and the option that would."""
    for subject, (pattern, option) in _NEEDS_OPTION.items():
        if getattr(choices, option) is None and _says(pattern, text):
            yield subject, "--" + option.replace("_", "-")
    for sentence in re.split(r"[\n.;]", text):
        if _says(_MULTIPLIES, sentence):
            if choices.wild_multiplier is None and _says("wilds?|substitut\\w*", sentence):
                yield "a wild's multiplier", "--wild-multiplier"
            if choices.free_multiplier is None and _says("free\\w*", sentence):
                yield "a multiplier in free spins", "--free-multiplier"


def check_free_spins(
    choices: SlotChoices,
    awards: list[int] | None,
    roles: Roles,
    has_strips: bool,
    questions: Questions,
) -> None:
    """Ask for what free spins need, if the game may have them."""
    if awards:
        if choices.retrigger is None:
            questions.add(
                "Say whether scatters in a free spin award more spins, with --retrigger or "
                "--no-retrigger."
            )
        if not (roles.scatter or questions.mention("--scatter")):
            questions.add("Scatters award the free spins, so name that symbol with --scatter.")
    elif choices.free_spins is None and (roles.scatter or has_strips):
        questions.add(
            "Say how many free spins each number of scatters awards, as in --free-spins "
            "3=10,4=15,5=25" + ("." if has_strips else ", or give --free-spins none.")
        )
    elif has_strips:
        raise InputError(
            "There are strips for free spins, but --free-spins is none. To do without them, give "
            "--free-reels none, or list only the base reels with --reel-columns."
        )
    elif choices.retrigger or (choices.free_multiplier or 1) > 1:
        raise InputError("--retrigger and --free-multiplier need --free-spins.")
