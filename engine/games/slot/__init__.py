"""Slots: reels that pay by lines or by ways, with a wild, a scatter and free spins."""
