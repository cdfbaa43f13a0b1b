"""The shortest complete game file of each family."""

POKER = """\
id = "mega-jack"
name = "Mega Jack"
family = "video-poker"
[rules]
wild = "none"        # or "deuces", "joker" (53 cards)
min_hold = 0
max_hold = 5
hands = [1, 5, 10]   # optional
[pays]
royal_flush = [250, 500, 750, 1000, 4000]
straight_flush = 50
four_of_a_kind = 25
full_house = 9
flush = 6
straight = 4
three_of_a_kind = 3
two_pair = 2
jacks_or_better = 1
"""

BLACKJACK = """\
id = "blackjack-classic"
name = "Blackjack Classic"
family = "blackjack"
[rules]
decks = 8
dealer_hits_soft_17 = false
peek = "ten"
blackjack_takes = "all-bets"
blackjack_pays = "3:2"
double_on = "any"
double_after_split = true
max_split_hands = 2
resplit_aces = false
hit_split_aces = false
split_tens = "any"
surrender = "none"
charlie = 10
stand_on_21 = false
"""
