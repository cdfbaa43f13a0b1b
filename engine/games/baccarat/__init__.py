"""Baccarat (punto banco), with any bets on how a coup ends."""
