"""Asks the page what it makes of rounds, games and bundles, to compare it with the dealer."""

from contextlib import suppress

from engine.errors import InputError
from tests.audit.service.verifier.bundles import key_of

DISAGREEMENTS = """async (text) => {
    const { game, rounds } = JSON.parse(text), found = [];
    gameForm(game, "document");
    for (const { steps, stack } of rounds) {
        const played = [], table = new Table(steps, played), money = moneyOf(steps);
        const deal = async (count) => {
            demand(count <= stack.length, "The page draws more cards than the dealer did.");
            return stack.splice(0, count);
        };
        const stacked = { deal, fork: () => stacked, withReplacement: () => stacked };
        if (stack) table.shoe = () => stacked;
        try {
            checkBet(steps, game);
            const ask = table.ask.bind(table);
            table.ask = (place, cards, choices) => {
                const offered = [place, ...choices.allowed.toSorted()].join();
                demandEqual("The choices", table.next().offered?.join(), offered, "the page has");
                return ask(place, cards, choices);
            };
            await familyOf(game).play(game, steps[0].bet, table);
            checkEvents(played, money);
            checkPays(played, money);
        } catch (error) {
            found.push(`${error.message} ${JSON.stringify([game.rules, game.pays, steps])}`);
        }
    }
    return found;
}"""


def is_accepted(read, *given):
    with suppress(InputError):
        return bool(read(*given))
    return False


def verdicts(tab, casino, bundles):
    script = "async ([bundle, key]) => (await verify(bundle, key)).verdict"
    return [tab.evaluate(script, [bundle, key_of(casino)]) for bundle in bundles]
