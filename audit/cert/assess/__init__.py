"""A signed report on a supplier's own game, RNG samples and histories.

submission    the file that lists what was submitted, which fixes the report's terms
findings      the work: the exact math, the tests of the samples, and the histories played again
relevance     whether a sample is of what the game draws
rows          the clause table, answered from that evidence alone
cover, pages  the report as a document
signed_files  the figures and the pages, signed
"""
