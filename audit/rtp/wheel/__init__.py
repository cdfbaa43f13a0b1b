"""The exact figures of a prize wheel."""
