"""Two jobs that follow the first answer: checking replays, and sizing a battery."""

import numpy as np

import dungeon

rng = np.random.default_rng(7)

# A game server gets the moves of each player as a string, and trusts none of them.
level = rng.integers(-6, 6, (8, 8))
best = dungeon.best_route(level)
start = best.start_health + 5
replays = ["".join(rng.permutation(list("RD" * 7))) for _ in range(2000)]
replays += [best.moves, "R" * 14, "teleport", None]

plays = dungeon.play_batch(level, replays, start)
cheats = np.flatnonzero(plays.bad_move >= 0)
winner = np.where(plays.finished, plays.health, dungeon.UNREACHED).argmax()
print(f"From {start} health, {plays.finished.sum()} of {len(plays)} replays finished.")
print(f"The best is {replays[winner]}, which leaves {plays.health[winner]}.")
print(
    f"The cheats are players {cheats.tolist()}, at moves {plays.bad_move[cheats].tolist()}."
)

# A machine has 5 tasks and may wait for 11 hours in all. Row i and column j is the state
# after i tasks and j waits, so it is hour i + j. Each cell is that hour's sun, in kWh.
hours = 6 + np.add.outer(np.arange(6), np.arange(12))
forecast = 1.2 * np.sin((hours - 6) * np.pi / 12).clip(0)
weather = (
    forecast * rng.uniform(0.3, 1.2, (500, 1, 1)) * rng.uniform(0.8, 1.2, (500, 6, 12))
)
rules = {"down": -1.5, "right": -0.3, "floor": 0.2, "decimals": 2}

caps = dungeon.min_cap_batch(weather, **rules)
size = np.quantile(caps, 0.95, method="higher")
print(f"The smallest battery that serves 95% of the days, if each is foreseen: {size} kWh.")

# But the schedule must be fixed before the weather is known.
plan = dungeon.best_route(forecast, cap=size, **rules)
days = dungeon.play_batch(weather, plan.moves, size, cap=size, **rules)
print(
    f"With that battery, the forecast's plan survives {days.finished.mean():.0%} of them."
)
