"""The exact figures of baccarat."""
