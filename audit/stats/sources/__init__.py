"""Outcomes that are not simply equal chances from one range, and how each sort is tested.

    source = Weighted(labels, weights, length)
    readings = source.measure(chunks)

Each chunk is an array with one line for each row and `length` columns. Chunks come in order, and
where they are cut changes nothing.

| Source | A chunk holds |
|---|---|
| `fractions.Fractions.as_written(words, length)` | Floats from 0 to 1 |
| `weighted.Weighted(labels, weights, length)` | Each outcome's index in `labels` |
| `columns.Columns(ranges)` | The numbers as written |
| `decks.AlteredDecks(decks, length, jokers, missing_ranks)` | 4 * rank + suit, or 52 for a joker |

A declaration that makes no sense raises ValueError, with a sentence for the user. So does a chunk
with an impossible row; `first_impossible` finds that row beforehand, so that its line can be named.
Every report must show the source's `notes`.
"""
