"""Exact video poker. Read in this order: deck, deals, classify, draws, analysis."""
