"""Histories of blackjack.

actions  a row's words or letters as actions
hands    its cards and actions, shared out among seats and hands
stakes   each seat's first bet, from a stake that may include doubles and splits
table    those hands played by our engine, and the dealer's cards checked
reader   the columns, and what is settled once for the file
"""
