import hashlib
import io
import lzma
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest

from engine.cards import CARD_NAMES
from tests.support.processes import AUDIT

LOTTERY = ["--kind", "numbers", "--range", "1-39", "--no-replacement"]


def fair_rows(count, pool, length=None):
    rows = np.tile(np.array(pool), (count, 1))
    return np.random.default_rng(1).permuted(rows, axis=1)[:, :length]


@pytest.fixture
def file_of(tmp_path):
    def write(rows, word=str):
        path = tmp_path / "data.txt"
        path.write_text(
            "".join(" ".join(map(word, row)) + "\n" for row in np.asarray(rows).tolist())
        )
        return path

    return write


def test_new_yorks_take_5_passes_with_the_known_chi_square(audit, test_data):
    file = test_data / "samples/ny-take-5.csv"
    arguments = ["rng", "test", file, *LOTTERY, "--column", "Winning Numbers"]
    run = audit(*arguments, "--sorted", "--json")
    assert (run.code, run.json["sha256"]) == (0, hashlib.sha256(file.read_bytes()).hexdigest())
    figures = [each for test in run.json["tests"] for each in test["measurements"]]
    assert (40.305, 38) in [(round(f["statistic"], 3), f["degrees_of_freedom"]) for f in figures]
    assert run.json["sensitivity"]

    undeclared = audit(*arguments)
    assert (undeclared.code, undeclared.out) == (2, "")
    assert "add --sorted." in undeclared.err


def test_a_bonus_ball_in_the_same_cell(audit, file_of):
    rows = fair_rows(3_000, range(1, 40), 6)
    rows[:, :5].sort()
    file = file_of(rows)
    assert "add --sorted --take 1-5" in audit("rng", "test", file, *LOTTERY).err
    assert audit("rng", "test", file, *LOTTERY, "--sorted", "--take", "1-5").code == 0


def test_a_top_value_that_is_never_drawn_fails_because_the_range_is_declared(audit, file_of):
    file = file_of(fair_rows(3_000, range(1, 39), 5))
    run = audit("rng", "test", file, *LOTTERY)
    assert run.code == 1
    assert "39" in run.text.split("What is wrong")[1]
    assert "needs --range" in audit("rng", "test", file, "--kind", "numbers").err


@pytest.mark.slow
def test_decks_give_the_same_p_values_however_the_cards_are_written(audit, file_of):
    rows, results = fair_rows(1_500, range(52)), []
    for word in (CARD_NAMES.__getitem__, str, lambda card: str(card + 1)):
        run = audit("rng", "test", file_of(rows, word), "--kind", "decks", "--json")
        results.append((run.code, [test["p_values"] for test in run.json["tests"]]))
    assert results[0] == results[1] == results[2]
    assert results[0][0] == 0


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([[*range(52)], [*range(51), 7]], [], "line 2: card 7 comes 2 times"),
        ([[*range(52)], [*range(52)], [*range(1, 53)]], [], "line 3: 52 is outside 0 to 51"),
        ([[*range(52)] * 2], [], "Check --decks"),
        ([[3, 9, 4]], [], "from 0 or from 1"),
        ([], [], "is empty"),
        ([[3, 9, 4]], ["--no-replacement"], "not for --kind decks"),
        ([[3, 9, 4]], ["--confidence", "50"], "from 90 to 99.99"),
    ],
)
def test_impossible_decks_and_unclear_requests(audit, file_of, rows, options, message):
    run = audit("rng", "test", file_of(rows), "--kind", "decks", *options)
    assert (run.code, run.out, message in run.err) == (2, "", True)


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        ([[4, 4, 4]] * 3_000, ["--kind", "numbers", "--range", "1-6"]),
        ([[4]] * 3_000, ["--kind", "numbers", "--range", "0-4294967295"]),
        ([[*range(52)]] * 1_000, ["--kind", "decks"]),
    ],
)
def test_constant_data_fails(audit, file_of, rows, options):
    assert audit("rng", "test", file_of(rows), *options, "--json").json["verdict"] == "fail"


def test_a_range_past_the_limit_is_refused(audit, file_of):
    run = audit("rng", "test", file_of([[1]]), "--kind", "numbers", "--range", f"1-{10**17}")
    assert (run.code, "limit of 4,294,967,296" in run.err) == (2, True)


@pytest.mark.parametrize(
    ("rows", "code", "mark"),
    [
        (fair_rows(1_500, range(52)), 0, None),
        (np.tile(fair_rows(500, range(52)), (3, 1)), 1, "failure"),
        (fair_rows(5, range(52)), 3, "error"),
    ],
)
def test_junit_is_green_only_for_a_pass(audit, file_of, tmp_path, rows, code, mark):
    report = tmp_path / "rng.xml"
    assert audit("rng", "test", file_of(rows), "--kind", "decks", "--junit", report).code == code
    suite = ElementTree.parse(report).find("testsuite")
    assert [child.tag for child in suite.find("testcase[@name='verdict']")] == [mark] * bool(mark)
    assert (suite.get("failures") == suite.get("errors") == "0") == (code == 0)
    assert len(suite.find("properties/property[@name='sha256']").get("value")) == 64


@pytest.mark.slow
@pytest.mark.parametrize(
    ("declared", "amount"),
    [
        (["--kind", "decks", "--decks", 2], ["--count", 4_000, "--per-round", 30]),
        (LOTTERY, ["--count", 3_000, "--per-round", 5]),
        (["--kind", "numbers", "--range", "0-36"], ["--count", 5_000]),
        (["--kind", "bits"], ["--count", 1_000_000, "--per-round", 4_000]),
    ],
)
def test_our_own_export_passes_through_standard_input(
    audit, tmp_path, monkeypatch, declared, amount
):
    file = tmp_path / "export"
    assert audit("rng", "export", *declared, *amount, "--seed", "c0ffee", "-o", file).code == 0
    content = file.read_bytes()
    assert (8 * len(content) if "bits" in declared else content.count(b"\n")) == amount[1]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    run = audit("rng", "test", "-", *declared, "--json")
    assert (run.code, run.json["sha256"]) == (0, hashlib.sha256(content).hexdigest())


@pytest.mark.slow
def test_an_endless_export_is_fresh_each_time_and_ends_quietly_with_its_reader():
    def first_line():
        command = [*AUDIT, "rng", "export", "--kind", "decks"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as export:
            line = export.stdout.readline()
            export.stdout.close()
            assert (export.wait(), export.stderr.read()) == (0, b"")
        return line

    assert first_line() != first_line()


def test_biased_bits_cannot_hide_in_a_container_or_a_heading(audit, tmp_path):
    generator, file = np.random.default_rng(1), tmp_path / "bits"
    file.write_bytes(lzma.compress(np.packbits(generator.random(10**5) < 0.3).tobytes()))
    assert audit("rng", "test", file, "--kind", "bits").code == 1
    words = [0xFFFFFFFF] * 30 + generator.integers(2**32, size=600).tolist()
    file.write_text("".join(f"0x{word:08X}\n" for word in words))
    assert audit("rng", "test", file, "--kind", "bits").code == 1


def test_what_was_not_declared_gets_a_message_and_leaves_no_green_report(audit, file_of, tmp_path):
    file, report = file_of(fair_rows(2_000, range(1, 81), 20)), tmp_path / "rng.xml"
    keno = ["rng", "test", file, "--kind", "numbers", "--range", "1-80", "--junit", report]
    assert (
        "the order within rows was not tested. However, 2,000 rows were not sorted"
        in audit(*keno, "--no-replacement", "--sorted").text
    )
    run = audit(*keno)
    assert (run.code, "add --no-replacement" in run.err, report.exists()) == (2, True, False)


def test_grouped_thousands_are_not_taken_for_several_numbers(audit, file_of):
    file = file_of([[1_234_567], [7_654_321]] * 9, "x;{:,}".format)
    run = audit("rng", "test", file, "--kind", "numbers", "--range", "0-9999999", "--flatten")
    assert (run.code, "may be thousands separators" in run.err) == (2, True)
