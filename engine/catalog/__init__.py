"""Finds, reads and validates game files, and computes the digest of each game's rules."""
