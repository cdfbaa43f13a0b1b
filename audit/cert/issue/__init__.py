"""Turns the evidence and the clause table into the signed files of a report."""
