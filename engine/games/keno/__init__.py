"""Keno: tickets of picked numbers, paid by how many of them are drawn."""
