"""How many standard deviations either side of its mean hold 90% and 95% of a normal law."""

Z_90, Z_95 = 1.6448536269515, 1.9599639845401
