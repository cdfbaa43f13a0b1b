"""The player's side of a round, for the terminal table and for automatic play."""
