"""The calculations and experiments on which a report rests."""
