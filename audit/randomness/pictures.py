"""Pictures of RNG tests. They help the eye, and play no part in the verdict."""

from collections import Counter
from math import isnan

from audit.render.model import Chart, HeatMap, Series
from audit.stats.base import PlaceScores
from audit.stats.judgement import Judgement

_BINS = 10


def p_value_chart(judgement: Judgement) -> Chart | None:
    """A chart of the p-values that should be uniform; None if too few to have a shape."""
    p_values = [
        each.p_value
        for reading in judgement.readings
        for each in reading.measurements
        if each.should_be_uniform and not isnan(each.p_value)
    ]
    if len(p_values) < _BINS:
        return None
    counts = Counter(min(int(p_value * _BINS), _BINS - 1) for p_value in p_values)
    return Chart(
        f"The {len(p_values):,} p-values that should be evenly spread from 0 to 1",
        "p-value",
        "Number of p-values",
        [(index + 0.5) / _BINS for index in range(_BINS)],
        [
            Series("Seen", [counts[index] for index in range(_BINS)], "bars"),
            Series(
                "Expected if evenly spread", [len(p_values) / _BINS] * _BINS, "dashed", "strong"
            ),
        ],
        note=(
            f"The chart leaves out {judgement.p_value_count - len(p_values):,} p-values of rare "
            "events and worst cases. Those are upper bounds, so they gather near 1 even for a fair "
            "generator. The verdict counts them all. The p-values of one test depend on each "
            "other, so the bars need not be level for a fair generator."
        ),
    )


def position_map(data: str, found: PlaceScores) -> HeatMap:
    """A heat map of how far each card's count in each position is from what is expected."""
    places = len(found.scores[0])
    return HeatMap(
        f"Card by position ({data})" if data else "Card by position",
        "Position",
        "Card",
        [str(place) for place in range(1, places + 1)],
        found.names,
        found.scores,
        note=(
            "Each cell shows how far the count of one card in one position is from the expected "
            "count, in standard errors. Orange is too often, and blue is too seldom. A fair "
            f"shuffle looks like noise, with about 1 in 370 of the {len(found.names) * places:,} "
            "cells more than 3 standard errors out. A bias shows as lines or patches."
        ),
    )
