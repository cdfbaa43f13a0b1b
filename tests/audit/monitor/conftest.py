import pytest

from tests.support.games import game_with
from tests.support.monitored_logs import QUICK_BLACKJACK


@pytest.fixture
def poker(casino):
    casino.game = game_with("mega-jack")
    casino.dealer.offer(casino.game)
    return casino


@pytest.fixture
def blackjack(casino):
    casino.game = QUICK_BLACKJACK
    casino.dealer.offer(casino.game)
    return casino
