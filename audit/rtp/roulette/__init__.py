"""The exact figures of roulette."""
