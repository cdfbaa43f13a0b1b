"""The dealer's commit-reveal protocol. No other code holds the seed of an unfinished round."""
