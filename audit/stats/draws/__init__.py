"""Tests of final outcomes: numbers, decks and shoes. Each docstring gives the method."""
