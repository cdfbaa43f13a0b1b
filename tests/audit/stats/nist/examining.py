"""Bits in, verdicts out, by the same path as a user's file."""

import io

import numpy as np

from audit.randomness.bits.examine import examine_bits
from audit.stats.judgement import Judgement
from audit.workers import Workers

MILLION = 10**6
DEFAULTS = {
    "form": "binary",
    "word_bits": None,
    "sequence_bits": None,
    "nist_compatible": False,
    "workers": Workers(None, 1),
}


def fair_bits(count, seed=0):
    return np.unpackbits(np.frombuffer(np.random.default_rng(seed).bytes(count // 8), np.uint8))


def examine(data, **options):
    """`data` is a file's bytes, or an array of bits."""
    if isinstance(data, np.ndarray):
        data = np.packbits(data).tobytes()
    return examine_bits(io.BufferedReader(io.BytesIO(data)), "bits.dat", **DEFAULTS | options)


def judge(data, **options):
    return Judgement(tuple(examine(data, **options).readings))


def p_values(data, **options):
    readings = examine(data, **options).readings
    return {each.test: [one.p_value for one in each.measurements] for each in readings}


def failures(judgement):
    """The findings, by the names of their test and measurement."""
    return {
        (reading.test, measurement.name): measurement.finding
        for reading in judgement.readings
        for measurement in reading.measurements
        if measurement.p_value <= judgement.level
    }
