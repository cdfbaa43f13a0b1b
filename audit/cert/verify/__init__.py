"""Checks that a report is genuine, and can compute its figures again."""
