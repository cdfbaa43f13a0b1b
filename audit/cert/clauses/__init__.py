"""Regulators' requirements, and what the evidence says of each one."""
