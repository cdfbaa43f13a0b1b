"""Logs, replays and lists of rounds, as pages for people and as JSON for programs."""
