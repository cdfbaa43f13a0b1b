"""Another engine's rounds, played again through ours on the cards that its export gives.

request     the user's options
source      a file as numbered rows; `columns` gives each column its role
money       amounts as whole numbers; `row` offers a row's cells and amounts by role
contract    what a family does with a row; `families` is their register
judge       plays one row, and compares its pay; `readings` settles what the headings leave open
batch       a worker's share of the rows; `findings` and `statistics` add up what it found
openings    each family's fixed-length start of a round, which `fairness/` tests with its luck
examine     the whole audit, which gives a `result`; `view` lays that out
"""
