"""Whether a history's cards or numbers were drawn fairly, however its rounds were paid.

sample     what is kept of each round
opening    the fixed-length start of a round, and the RNG tests of it
order      whether the rows are in the order of play
result     all the tests, judged together
view       the result as part of a page, and as JSON
"""
