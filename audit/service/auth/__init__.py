"""Tokens, sign-ins and the record of regulators' reads. None of it is part of the log."""
