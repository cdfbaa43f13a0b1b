"""Played rounds split into theory, decisions and luck, and whether that luck is credible.

The rounds may come from our own log or from another engine's history.
"""
