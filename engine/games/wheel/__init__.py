"""A prize wheel: any table of weighted prizes, such as plinko or a scratch card."""
