"""The random number generator, which turns a round's two seeds into its cards and numbers.

Read the modules in this order: drbg, draws, shoe, commitments, seeds, selftest.
"""
