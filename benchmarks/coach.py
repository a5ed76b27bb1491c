"""The speed of simulation against the peer's, and what the weaker bots' mistakes cost."""

from functools import partial

import yatzy_solver as peer

import rollwise
from common import agree, in_turn, own_tables, ratio, spread

GAMES = 100_000

if __name__ == "__main__":
    with own_tables():
        ours = partial(rollwise.simulate, game="yahtzee", games=GAMES)
        result, solver = ours(), peer.Solver.build(peer.Variant("american+forced-joker"))
        score = result.policies[0].score
        agree("the simulated mean", score.mean, result.optimum, 2 * score.margin)
        times = in_turn(3, ours=ours, theirs=partial(solver.simulate, GAMES))
        print(
            f"{GAMES:,} games of yahtzee: ours {spread(times['ours'], 1, 's')}, "
            f"peer {spread(times['theirs'], 1, 's')}: {ratio(times['theirs'], times['ours']):.1f}x"
        )
        for game in ("dice-poker", "yahtzee", "yatzy"):
            for bot in ("medium", "easy"):
                result = rollwise.simulate(bot, game=game, games=20_000)
                mean, margin = result.policies[0].skill
                print(f"{bot} loses {result.optimum - mean:.1f} +/- {margin:.1f} a game of {game}")
        for bot in ("medium", "easy"):
            errors = 0
            for seed in range(2000):
                match = rollwise.Match.start("classic-poker", "AB", bots=[bot, bot], seed=seed)
                while not match.is_over:
                    match = match.play(rollwise.bot_move(match)) if match.pending else match.roll()
                errors += sum(player.errors for player in rollwise.review(match).players)
            print(f"{bot} loses {errors / 4000:.1%} of the pot a game of classic-poker for two")
