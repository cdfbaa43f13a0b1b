"""Video poker played by a ranked list of holds in players' words."""
