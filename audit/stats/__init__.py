"""Statistical tests on arrays, with no I/O.

Read in this order: shape, derivation, base, battery, judgement. Then `methods`, which the tests of
numbers and cards share, and `draws`, which holds those tests. `sources` applies them to fractions,
weighted outcomes, unequal columns and altered decks. The tests of raw bits are in `nist`.
"""
