"""The seeds, shuffles and workers that feed the battery."""

import os
from concurrent.futures import ThreadPoolExecutor
from hashlib import shake_256
from itertools import count, islice

import pytest

from audit.randomness.own_draws import draw_sample, seeded_rows
from audit.simulate.seeds import round_seeds
from audit.workers import Workers, batches, local_workers
from engine.errors import UnavailableError
from engine.games.chance import card_draw
from rng.seeds import round_shoe
from rng.shoe import unshuffled


def test_a_shuffle_is_the_production_shoe_of_the_documented_seeds():
    item = b"\0\x15cutcard/v1/simulation" + b"\0\3run" + b"\0\x0ashuffles/5" + b"\0\x08"
    seeds = shake_256(item + (7).to_bytes(8, "big")).digest(112)
    shoe = round_shoe(unshuffled(5), seeds[:64], seeds[64:80], seeds[80:])
    assert seeded_rows(b"run", draw_sample((card_draw(5),)), range(6, 9))[1] == shoe.deal(260)


def test_seeds_depend_on_the_run_the_label_and_the_index():
    items = [(b"a", "b", 0), (b"a", "b", 1), (b"a", "c", 0), (b"c", "b", 0), (b"ab", "", 0)]
    assert len({round_seeds(*item).server_seed for item in items}) == len(items)


def test_batches_cover_every_number_once():
    assert list(batches(7, 3)) == [range(3), range(3, 6), range(6, 7)]


def test_results_come_in_order_and_jobs_are_taken_only_as_needed():
    jobs = count()
    with ThreadPoolExecutor(3) as executor:
        results = Workers(executor, 3).map(str, jobs)
        assert list(islice(results, 50)) == [str(job) for job in range(50)]
    assert next(jobs) <= 50 + 2 * 3


def test_an_error_in_a_job_reaches_the_caller():
    with ThreadPoolExecutor(2) as executor, pytest.raises(ValueError, match="three"):
        list(Workers(executor, 2).map(int, ["1", "2", "three"]))


def test_a_dead_worker_stops_the_run():
    with local_workers(2) as workers, pytest.raises(UnavailableError, match="died"):
        list(workers.map(os._exit, [1]))
