"""Signed evidence reports for a test lab. They never say that anything is certified.

To issue one: `terms` fixes what is to be done, `evidence` does it, `clauses` judges it, `issue`
lays it out, and `statement` signs the files of a `folder`. `verify` goes the other way.
"""
