"""The verifier page's verdicts, held against those of `audit replay`."""

import json
import re
from dataclasses import dataclass

import pytest
from msgspec.structs import replace

from audit.log_io.files import trusted_root
from audit.verify.bundles import evidence_in
from audit.verify.replay import replay
from engine import canonical
from engine.cards import names_of
from engine.dealer.custody import rotate_key
from engine.dealer.keyring import Keyring
from engine.dealer.restoring import restore
from engine.games.events import Dealt, Revealed
from engine.ledger import records
from engine.ledger.documents import Bundle, read_document
from engine.ledger.notes import verifier_key
from engine.ledger.signing import Entry, Signer, sign_receipt
from rng.commitments import round_id, rules_digest, server_commitment
from rng.seeds import round_shoe
from tests.audit.service.verifier.bundles import Forger, bundle_of, key_of
from tests.support.cards import unshuffled_cards
from tests.support.dealing import START
from tests.support.desk import MALFORMED_FILES, changed_values
from tests.support.forgery import chained, cover_up, forge_step
from tests.support.games import game_with

DAY = 86_400_000
STRANGER = Signer(bytes(32))


@dataclass
class Report:
    verdict: str
    problems: dict  # the reason for each check that failed or could not tell, by its title


@pytest.fixture(scope="module")
def judge(tab):
    """Many bundles in one call, each drawn as well as checked."""

    def judge(bundles, key):
        script = """([bundles, key]) => Promise.all(bundles.map(async (bundle) => {
            const report = await verify(bundle, key);
            const lead = verdictView(report).querySelector("p").textContent;
            if (report.verdict === FAIL && !/^[A-Z]([^.]|\\.\\d)+\\.$/.test(lead)) {
                throw new Error(`A failure must lead with one sentence, not: ${lead}`);
            }
            detailViews(report);
            const problems = report.checks.filter(({ result }) => /fail|cannot/.test(result));
            return [report.verdict, problems.map(({ title, reason }) => [title, reason])];
        }))"""
        texts = [each if isinstance(each, str) else json.dumps(each) for each in bundles]
        reports = [
            Report(verdict, dict(why)) for verdict, why in tab.evaluate(script, [texts, key])
        ]
        assert "It stopped on" not in str(reports)
        return reports

    return judge


def pythons_verdict(casino, bundle):
    evidence = evidence_in(read_document(bundle, Bundle))
    verdict = replay(evidence, trusted_root(casino.home, None)).verdict
    return "cannot tell" if verdict == "insufficient" else str(verdict)


def agreed(judge, casino, bundles):
    reports = judge(bundles, key_of(casino))
    assert [each.verdict for each in reports] == [pythons_verdict(casino, b) for b in bundles]
    return reports


def verdicts(reports):
    return {report.verdict for report in reports}


# Honest logs


@pytest.mark.parametrize(
    ("game", "hands", "action"),
    [
        ("blackjack-classic", 1, "insure"),
        ("blackjack-3-hand", 3, "split"),
        ("blackjack-6-deck", 2, "surrender"),
        (game_with("blackjack-european", blackjack_takes="original-bet", charlie=4), 1, "double"),
        ("mega-jack", 10, "hold:12345"),
        ("joker-poker", 10, "hold:none"),
        ("double-joker", 10, "hold:none"),
    ],
)
def test_honest_rounds_pass(judge, casino_for, game, hands, action):
    casino = casino_for(game)
    replies = [casino.finish(casino.act(casino.awaiting(action, hands=hands), action))]
    replies += [casino.play(hands=hands) for _ in range(7)]
    bundles = [bundle_of(casino, reply) for reply in replies]
    assert verdicts(agreed(judge, casino, bundles)) == {"pass"}


@pytest.mark.parametrize(
    ("game", "action"), [("blackjack-classic", "insure"), ("mega-jack", "hold:1")]
)
def test_open_rounds_are_judged_only_once_voided_or_timed_out(judge, casino_for, game, action):
    casino = casino_for(game)
    replies = [casino.open(), casino.awaiting(action)]
    for report in agreed(judge, casino, [bundle_of(casino, reply) for reply in replies]):
        assert report.verdict == "cannot tell"
        assert "The round is open" in report.problems["Server commitment"]
    casino.now += 31 * DAY
    assert casino.dealer.expire_overdue() == 2
    bundles = [bundle_of(casino, reply) for reply in replies]
    assert verdicts(agreed(judge, casino, bundles)) == {"pass"}


def test_rounds_outlive_new_keys_and_restores(judge, casino):
    keyring = Keyring(casino.home)
    replies = [casino.play(), casino.awaiting("stand")]
    for purpose in ("receipt", "checkpoint"):
        with casino.dealer.database.writing(alone=True) as log:
            rotate_key(log, keyring, keyring.root(), purpose, casino.now)
    replies += [casino.finish(replies.pop()), casino.awaiting("stand")]
    for _ in range(2):
        restore(casino.home, keyring.root(), casino.now, None)
        casino.restart()
        replies.append(casino.play())
    reports = agreed(judge, casino, [bundle_of(casino, reply) for reply in replies])
    assert [each.verdict for each in reports] == ["pass", "pass", "cannot tell", "pass", "pass"]
    assert "The round is frozen" in reports[2].problems["Server commitment"]


def test_the_reference_derivations(tab, test_data):
    cases = json.loads((test_data / "reference/card-derivation.json").read_text())
    script = """async (given) => {
        const { origin, server_seed: serverSeed, client_seed: clientSeed, rules_digest } = given;
        const client_commitment = await clientCommitment(clientSeed);
        const round = await roundId(origin, client_commitment);
        const shoe = (decks) => Shoe.ofCards(Stream.of({ serverSeed, round, clientSeed }), decks);
        const deck = shoe(1), poker = await deck.deal(5);
        for (let hand = 0; hand < 5; hand++) poker.push(...await deck.fork().deal(3));
        return {
            origin, server_seed: serverSeed, client_seed: clientSeed, rules_digest,
            client_commitment,
            round_id: round,
            server_commitment: await serverCommitment(origin, round, rules_digest, serverSeed),
            one_deck: (await shoe(1).deal(52)).join(" "),
            eight_decks: (await shoe(8).deal(416)).join(" "),
            poker_5_hands_3_discards: poker.join(" "),
        };
    }"""
    assert cases
    assert [tab.evaluate(script, case) for case in cases] == cases


# Edited bundles


def test_no_changed_value_passes(judge, sample):
    bundle, key = json.loads(sample[0]), sample[1]
    edits = list(changed_values(bundle))
    for part in ("context", "round"):
        leaves = bundle[part]
        for at, leaf in enumerate(leaves):
            bodies = (canonical.encode(each) for each in changed_values(json.loads(leaf["record"])))
            instead = [[], [leaf, leaf], *([{**leaf, "record": each.decode()}] for each in bodies)]
            edits += [{**bundle, part: leaves[:at] + each + leaves[at + 1 :]} for each in instead]
    note = bundle["checkpoint"]
    notes = [f"{note[:at]}{chr(ord(note[at]) ^ 1)}{note[at + 1 :]}" for at in range(len(note))]
    notes.append(note + note.splitlines(keepends=True)[-1])
    edits += [{**bundle, "checkpoint": each} for each in notes]
    assert len(edits) > 300
    assert verdicts(judge([bundle], key)) == {"pass"}
    assert verdicts(judge(edits, key)) == {"fail", "cannot tell"}


def test_only_a_strictly_formed_bundle_is_read(judge, sample):
    bundle, key = sample
    edits = {
        "given twice": ('"version": 1', r'"version": 1, "\u0076ersion": 1'),
        'unknown field "note"': ('"version": 1', '"version": 1, "note": "trust me"'),
        'unknown field "context[0].__proto__"': ('"index": 0', '"index": 0, "__proto__": 0'),
        "not an integer": ('"index": 0', '"index": 0.0'),
        "newer release": ('"version": 1', '"version": 3'),
        "half a character": ('"record": "', r'"record": "\ud800'),
    }
    reports = judge([bundle.replace(*edit, 1) for edit in edits.values()], key)
    for reason, report in zip(edits, reports, strict=True):
        assert report.verdict == "cannot tell"
        assert reason in report.problems["Bundle"]
    rubbish = [content.decode("latin-1") for content in MALFORMED_FILES.values()]
    assert verdicts(judge([*rubbish, "null"], key)) == {"cannot tell"}


def test_the_root_key_never_comes_from_the_bundle(judge, sample):
    bundle, key = sample
    (report,) = judge([bundle], verifier_key("cutcard-root", STRANGER.public_key))
    assert report.verdict == "fail"
    assert "another root key" in report.problems["The log's keys"]
    mistyped = key.replace("+", "+0", 1), re.sub(r"\+\w{8}\+", "+00000000+", key, count=1)
    for unusable in ("", bundle, *mistyped, verifier_key("other", STRANGER.public_key)):
        (report,) = judge([bundle], unusable)
        assert (report.verdict, list(report.problems)) == ("cannot tell", ["Root key's form"])


# A dishonest dealer, who holds every key


def test_a_seed_that_is_swapped_in_the_database_is_caught(judge, casino):
    replies = casino.play(), casino.play()
    forge_step(casino, replies[0], 1, client_seed="00" * 32)
    forge_step(casino, replies[1], -1, server_seed="00" * 64)
    cover_up(casino)
    reports = agreed(judge, casino, [bundle_of(casino, reply) for reply in replies])
    caught_by = [(report.verdict, *report.problems) for report in reports]
    assert caught_by == [("fail", "Client commitment"), ("fail", "Server commitment")]


def misdeals(shown, next_card):
    """The events with one card swapped, dropped, repeated, moved, or added from the shoe."""
    for at, event in enumerate(shown):
        if not isinstance(event, Dealt | Revealed):
            continue
        first, *rest = cards = event.cards.split()
        others = [["2c" if first != "2c" else "Jk", *rest], [*cards, next_card]]
        others += [rest, [*rest, first]] if rest else []
        instead = [[replace(event, cards=" ".join(each))] for each in others]
        instead += [[], [event, event], [event, replace(event, cards=next_card)]]
        yield from ((*shown[:at], *each, *shown[at + 1 :]) for each in instead)
        following = shown[at + 1] if at + 1 < len(shown) else None
        if isinstance(following, Dealt) and following.cards != event.cards:
            yield (*shown[:at], following, event, *shown[at + 2 :])


@pytest.mark.parametrize(
    ("game", "hands", "action"),
    [
        ("blackjack-6-deck", 2, "split"),
        ("blackjack-european", 1, "hit"),
        ("joker-poker", 5, "hold:13"),
    ],
)
def test_every_misdeal_is_caught(judge, casino_for, game, hands, action):
    casino = casino_for(game)
    reply = casino.finish(casino.act(casino.awaiting(action, hands=hands), action))
    forger, steps = Forger(casino), casino.records(reply)
    seeds = map(bytes.fromhex, (steps[-1].server_seed, reply.round_id, steps[1].client_seed))
    drawn = len(casino.replay(reply).cards)
    next_card = names_of(round_shoe(unshuffled_cards(casino.game), *seeds).deal(drawn + 1))[-1]
    bundles = [
        forger.of_change(steps, step.seq, shown=shown)
        for step in steps[1:]
        for shown in (
            *misdeals(step.shown, next_card),
            (*step.shown, Dealt("dealer", next_card)),
            (*step.shown, Dealt("seat 1", next_card)),
        )
    ]
    assert verdicts(judge([forger.of_steps(steps)], key_of(casino))) == {"pass"}
    reports = judge(bundles, key_of(casino))
    found = {(report.verdict, *report.problems) for report in reports}
    assert found == {("fail", "Cards and numbers")}


def test_each_other_check_catches_its_own_forgery(judge, casino):
    undealt = casino.open()
    reply = casino.finish(casino.act(casino.awaiting("double"), "double"))
    casino.now += DAY
    casino.dealer.expire_overdue()
    forger, steps, voided = Forger(casino), casino.records(reply), casino.records(undealt)
    opened, deal, *_, close = steps
    entries = [entry for _record, entry in chained(steps, forger.receipt_key)]
    *keys, rules = context = forger.context
    late = [*steps[:2], *(replace(step, time=deal.deadline) for step in steps[2:])]

    def timed_out(action):
        return replace(action, by="timeout")

    def with_close(body):
        return forger.of_entries([*entries[:-1], sign_receipt(forger.receipt_key, body)])

    def with_key(*arguments, **options):
        return forger.of_entries(entries, [*context, forger.key_record(*arguments, **options)])

    other_rules = Entry(rules.body.replace(b'"3:2"', b'"6:5"'))
    unlinked = records.encode(replace(records.decode(entries[-1].body), prev="00" * 32))
    forgeries = [
        ("Records", forger.of_steps([*steps, close])),
        ("Records", forger.of_steps([opened, deal, replace(voided[1], round=opened.round)])),
        ("Records", with_close(entries[-1].body + b" ")),
        ("Records", with_close(entries[-1].body.replace(b'"v":1', b'"v":1,"w":1'))),
        ("Chain", with_close(unlinked)),
        ("Chain", forger.of_change(steps, -1, time=START - 1)),
        ("Round ID", forger.of_change(voided, 0, client_commitment="00" * 32)),
        ("Rules digest", forger.of_entries(entries, [*keys, other_rules])),
        ("Rules digest", forger.of_entries(entries, keys)),
        ("Terms", forger.of_change(steps, 0, currency="USD")),
        ("Terms", forger.of_change(steps, 0, bet={"seats": [99, 1]})),
        ("Terms", forger.of_change(steps, 0, bet={"seats": [200]})),
        ("Terms", forger.of_change(steps, 1, deadline=deal.deadline - 1)),
        ("Terms", forger.of_change(voided, 1, time=opened.deadline - 1)),
        ("Terms", forger.of_steps(late)),
        ("Choices", forger.of_steps([*late[:2], *map(timed_out, late[2:-1]), late[-1]])),
        ("Outcomes and pays", forger.of_change(steps, -1, paid=close.paid + 1)),
        ("Outcomes and pays", forger.of_change(steps, -1, staked=close.staked + 1)),
        ("Outcomes and pays", forger.of_change(steps, 2, staked=0)),
        ("Terms", forger.of_change(voided, 1, paid=0)),
        ("The log's keys", with_key(STRANGER, "receipt", root=STRANGER)),
        ("The log's keys", with_key(STRANGER, "receipt", retired_from=99)),
        ("The log's keys", forger.of_entries(entries, [*context, rules])),
        ("Receipts", forger.of_steps(steps, STRANGER)),
        ("Receipts", forger.of_steps(steps, forger.checkpoint_key)),
        ("Receipts", forger.of_entries([Entry(entries[0].body), *entries[1:]])),
        ("Receipts", with_key(forger.receipt_key, "receipt", len(context) + len(steps))),
        ("Checkpoint", forger.of_steps(steps, tree_signer=forger.receipt_key)),
        ("Checkpoint", with_key(forger.checkpoint_key, "checkpoint", len(context) + len(steps))),
    ]
    reports = agreed(judge, casino, [bundle for _title, bundle in forgeries])
    caught_by = [(report.verdict, *report.problems) for report in reports]
    assert caught_by == [("fail", title) for title, _bundle in forgeries]

    newer = [
        with_close(entries[-1].body.replace(b'"v":1', b'"v":99')),
        with_close(entries[-1].body.replace(b'"close"', b'"constructor"')),
        with_key(STRANGER, "report", algorithm="ml-dsa"),
    ]
    assert verdicts(agreed(judge, casino, newer)) == {"cannot tell"}


def test_an_origin_needs_a_key_that_the_root_key_signed(judge, casino):
    reply = casino.open()
    forger, (opened,) = Forger(casino), casino.records(reply)
    genesis = replace(records.decode(forger.context[0].body), origin="made-up")
    made_up = round_id(genesis.origin, bytes.fromhex(opened.client_commitment)).hex()
    steps = [replace(opened, origin=genesis.origin, round=made_up)]
    bundle = forger.of_steps(steps, context=[*forger.context, Entry(records.encode(genesis))])
    (report,) = judge([bundle], key_of(casino))
    assert report.verdict == "fail"
    assert "signed no key" in report.problems["Origin"]


@pytest.mark.parametrize("change", [{"semantics": 99}, {"family": "craps"}, {"side_bets": []}])
def test_unknown_rules_are_not_judged(judge, casino, change):
    steps = casino.records(casino.play())
    forger, document = Forger(casino), casino.game.document | change
    digest = rules_digest(canonical.encode(document))
    rules = records.Rules(time=START, digest=digest.hex(), document=document)
    round_and_seed = bytes.fromhex(steps[0].round), digest, bytes.fromhex(steps[-1].server_seed)
    promise = server_commitment(steps[0].origin, *round_and_seed).hex()
    steps[0] = replace(steps[0], rules_digest=digest.hex(), server_commitment=promise)
    bundle = forger.of_steps(steps, context=[*forger.context[:-1], Entry(records.encode(rules))])
    (report,) = judge([bundle], key_of(casino))
    assert (report.verdict, *report.problems) == ("cannot tell", "Rules digest")
