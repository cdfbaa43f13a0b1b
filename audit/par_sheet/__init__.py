"""A game's PAR sheet (its probability and accounting report), and its strategy sheet."""
