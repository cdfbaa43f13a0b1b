"""Game files made from the spreadsheets that suppliers have.

`paytable` reads a video poker game, `slot` a slot and `wheel` a prize table; `recognise` tells
their files apart. The other modules are what those share.
"""
