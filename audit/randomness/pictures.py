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
        f"The {len(p_values):,} p-values that should be uniform",
        "p-value",
        "Number of p-values",
        [(index + 0.5) / _BINS for index in range(_BINS)],
        [
            Series("Seen", [counts[index] for index in range(_BINS)], "bars"),
            Series("Expected if uniform", [len(p_values) / _BINS] * _BINS, "dashed", "strong"),
        ],
        note=(
            f"Left out: {judgement.p_value_count - len(p_values):,} p-values of rare events and "
            "worst cases, which are conservative and gather near 1. The verdict counts them all. "
            "Those of one test are not independent, so fair data need not give level bars."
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
            "Each cell is how often a card came in a position, in standard errors from a fair "
            "share: orange is too often, and blue too seldom. Fair data looks like noise, with "
            f"about 1 in 370 of the {len(found.names) * places:,} cells beyond 3. "
            "Bias shows as lines or patches."
        ),
    )
