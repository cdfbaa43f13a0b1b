"""A slot's part of the PAR sheet, as JSON. A figure that was left out is null."""

from fractions import Fraction

from audit.render.figures import count_json, exact
from audit.rtp.slot.analysis import SlotAnalysis
from audit.rtp.slot.free_spins import AwardingSpin, FreeSpins
from engine.games.pays import written


def chances(analysis: SlotAnalysis) -> dict[str, object]:
    return {
        "hit_frequency": _exact_or_null(analysis.hit_frequency),
        "trigger_probability": exact(analysis.paid.chance_of_award),
    }


def figures(analysis: SlotAnalysis) -> dict[str, object]:
    base, largest, feature = analysis.base, analysis.largest_base_win, analysis.free_spins
    return {
        "variance": _exact_or_null(analysis.variance),
        **chances(analysis),
        "left_out": list(analysis.left_out),
        "parts": {
            "rtp_base_wins": exact(base.rtp_of_runs),
            "rtp_base_scatter": exact(base.rtp_of_scatters),
            "rtp_free_spins": exact(analysis.rtp_of_free_spins),
            "max_base_win_credits": largest and written(largest[0]),
            "cycle": count_json(base.reels.cycle),
        },
        **_strips(analysis, analysis.paid, Fraction(1)),
        "largest_base_win": largest
        and {"credits": written(largest[0]), "probability": exact(largest[1])},
        "base_wins": base.wins
        and [
            {"credits": written(analysis.in_credits(win)), "combinations": count_json(spins)}
            for win, spins in base.wins.items()
        ],
        "free_spins": feature and _free_spins(analysis, feature),
    }


def _free_spins(analysis: SlotAnalysis, feature: FreeSpins) -> dict[str, object]:
    return {
        "mean_length": exact(feature.mean_length),
        "retrigger_probability": exact(feature.free.chance_of_award),
        "mean_win_of_one_spin": exact(feature.free.mean_win),
        "cap": feature.cap,
        "most_rtp_lost_to_cap": exact(feature.most_lost_to_cap),
        "cycle": count_json(analysis.free.reels.cycle),
        **_strips(analysis, feature.free, feature.a_round),
    }


def _strips(analysis: SlotAnalysis, awarding: AwardingSpin, a_round: Fraction) -> dict[str, object]:
    spin = awarding.spin
    return {
        "symbol_counts": {
            symbol: [reel[symbol] for reel in spin.reels.symbol_counts] for symbol in spin.symbols
        },
        "combinations": [
            {
                "symbol": each.symbol,
                "length": each.length,
                "with_wild_multiplier": each.is_multiplied,
                "credits": written(analysis.in_credits(each.pay)),
                "combinations": count_json(each.combinations),
                "contribution": exact(a_round * awarding.multiplier * spin.rtp_of(each)),
            }
            for each in (*spin.combinations, *spin.scatter_combinations)
        ],
    }


def _exact_or_null(value: Fraction | None) -> dict[str, str] | None:
    return None if value is None else exact(value)
