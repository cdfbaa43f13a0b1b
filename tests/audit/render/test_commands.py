import json
import subprocess
import sys

import numpy as np
import pytest

from audit.randomness.own_draws import draw_sample
from audit.randomness.pictures import p_value_chart
from audit.stats.base import Measurement
from audit.stats.battery import Reading
from audit.stats.derivation import Adjustment, Tail, binomial, normal
from audit.stats.judgement import Judgement
from engine.games.chance import card_draw
from tests.audit.render.samples import pages_of

pytestmark = pytest.mark.slow

RNG_CHECK = ("rng", "check", "--seed", "c0ffee", "--shuffles", 3, "--workers", 1)


def words_in(file):
    return " ".join(pages_of(file.read_bytes())) if file.suffix == ".pdf" else file.read_text()


def shuffled(count):
    return np.random.default_rng(1).permuted(np.tile(np.arange(52), (count, 1)), axis=1)


@pytest.mark.parametrize("name", ["report.html", "report.pdf"])
@pytest.mark.parametrize(
    ("command", "code", "expected"),
    [
        (("rtp", "mega-jack"), 0, "99.543904%"),
        (("strategy", "blackjack-european"), 0, "hard 12"),
        (RNG_CHECK, 3, "INSUFFICIENT: The sample is too small"),
    ],
)
def test_a_command_writes_its_report(audit, tmp_path, name, command, code, expected):
    run = audit(*command, "-o", tmp_path / name)
    assert run.code == code
    assert expected in run.text
    assert expected in words_in(tmp_path / name)


def test_a_test_of_decks_has_pictures_only_where_they_can_be_seen(audit, tmp_path):
    decks = tmp_path / "decks.txt"
    np.savetxt(decks, shuffled(1000), fmt="%d")
    command = ("rng", "test", decks, "--kind", "decks", "-o")
    for name, has_pictures in {"a.html": True, "a.pdf": True, "a.csv": False}.items():
        run = audit(*command, tmp_path / name)
        assert run.code == 0
        for words in ("Card by position", "The spread of p-values", "depend on each other"):
            assert (words in words_in(tmp_path / name)) == has_pictures
            assert words not in run.text
    run = audit(*command, tmp_path / "a.json", "--json")
    assert json.loads((tmp_path / "a.json").read_text()) == run.json
    assert "add --force" in audit(*command, tmp_path / "a.pdf").err


def test_the_scores_of_places_point_at_a_bias_and_square_to_the_statistic():
    rows, battery = shuffled(1040), draw_sample((card_draw(1),)).batteries[0]
    for row in rows[:100]:
        row[[np.argmax(row == 7), 30]] = row[30], 7
    (reading,) = [each for each in battery.measure([battery.tally(rows)]) if each.place_scores]
    scores = np.array(reading.place_scores.scores)
    assert np.unravel_index(scores.argmax(), scores.shape) == (7, 30)
    assert scores[7, 30] == pytest.approx(((rows[:, 30] == 7).sum() - 20) / (20 * 51 / 52) ** 0.5)
    assert (scores**2).sum() * (51 / 52) ** 2 == pytest.approx(reading.measurements[0].statistic)


def test_p_values_are_counted_in_tenths():
    p_values = [0, 0.05, 0.1, 0.55, 0.55, 0.55, 0.89, 0.9, 1, 1]
    found = tuple(Measurement.of("", 1, Tail("z", 0, "normal", "", p), "") for p in p_values)
    found += (Measurement.of("worst pair", 1, normal(0), "", Adjustment(3)),)
    found += (Measurement.of("", 1, binomial(1, 2, 0.5), ""),)
    chart = p_value_chart(Judgement((Reading("", "", 1, 1, found),)))
    seen, expected = chart.series
    assert "leaves out 2 p-values" in chart.note
    assert (seen.values, expected.values) == ([2, 1, 0, 0, 0, 3, 0, 0, 1, 3], [1] * 10)


def test_a_plain_analysis_loads_no_renderer():
    command = [sys.executable, "-X", "importtime", "-c", "from audit.cli.main import main; main()"]
    run = subprocess.run([*command, "rtp", "mega-jack"], capture_output=True, text=True, check=True)
    assert not any(name in run.stderr for name in ("typst", "markupsafe", "matplotlib"))
