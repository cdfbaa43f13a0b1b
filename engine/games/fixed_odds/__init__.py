"""What roulette, keno, wheels and baccarat share: stakes at fixed pays, and no decisions."""
