"""Stored logs and their files, fetched for the pure checks of `audit.verify`."""
