from __future__ import annotations

from typing import Any

import click

import rollwise
from rollwise.base.sentences import say
from rollwise.base.text import printable
from rollwise_cli.commands import _options as options
from rollwise_cli.terminal.messages import for_terminal
from rollwise_cli.terminal.output import say_json, tell
from rollwise_cli.terminal.waiting import with_progress


@click.command("solve")
@options.game
@click.option("--goal", default="points", metavar="points|target|duel", help="[default: points]")
@click.option("--up-to", type=int, metavar="N", help="With --goal target: the highest target.")
@options.threads
@click.option("--memory", metavar="SIZE", help="The most memory to use, such as 500MB.")
@click.option("--scheduler", metavar="ADDRESS", help="Solve a target or duel on a Dask cluster.")
@click.option("--minutes", type=float, metavar="N", help="The time to learn a game with columns.")
@click.option("--games", type=int, metavar="N", help="Instead: the games to learn it from.")
@click.option("--seed", type=int, metavar="S", help="For the dice of those games.  [default: 0]")
@click.option("--force", is_flag=True, help="Solve again even if the table is there.")
@click.option("--dry-run", is_flag=True, help="Only say what it would cost.")
@options.as_json
def command(
    game: str | None,
    goal: str,
    up_to: int | None,
    threads: int | None,
    memory: str | None,
    scheduler: str | None,
    minutes: float | None,
    games: int | None,
    seed: int | None,
    force: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Build a table. Advice builds the quick ones by itself.

    A target or duel that is stopped goes on from where it was when you solve it again. A game
    with columns is too large to solve, so it is learned, going on from what is stored.

    \b
    Examples:
      rollwise solve --game maxi-yatzy
      rollwise solve --game yahtzee --goal target --up-to 500
      rollwise solve --game yamb --minutes 5 --dry-run
      rollwise solve --goal duel --memory 1GB --dry-run
    """
    from rollwise.goals.solving import check_affordable, table_goal
    from rollwise.store.cost import show_seconds
    from rollwise.store.resources import read_size

    rules, budget = rollwise.game(game), None if memory is None else read_size(memory)
    how: dict[str, Any] = {
        "up_to": up_to,
        "threads": threads,
        "memory": budget,
        "scheduler": scheduler,
        "minutes": minutes,
        "games": games,
    }
    if dry_run:
        cost = rollwise.solve_cost(rules, goal, **how)
        try:
            check_affordable(rules, goal, cost, budget)
            fits, verdict = True, f"Solving {rules.name} for the goal {goal} would take {cost}."
        except rollwise.TooLargeError as error:
            fits, verdict = False, for_terminal(error)
        if as_json:
            say_json({"game": rules.id, "goal": goal, **cost._asdict(), "fits": fits})
        else:
            tell(verdict)
        return
    solved = with_progress(
        lambda show: rollwise.solve(rules, goal, seed=seed, force=force, progress=show, **how)
    )
    if as_json:
        say_json(solved.to_json())
        return
    if not solved.exact:
        _show_learned(rules, solved, seed or 0)
        return
    tell(f"{rules.name}: {table_goal(goal, up_to).result(solved.value)}.", bold=True)
    if not solved.path:
        tell(say("The game is small enough to solve whenever it is asked, so it needs no table."))
        return
    if solved.built:
        tell(f"Solved {solved.states:,} states in {show_seconds(solved.seconds)}.")
    else:
        tell("The table was there already; --force solves it again.")
    tell(f"Table: {printable(solved.path)}")


def _show_learned(rules: rollwise.Game, solved: rollwise.Solved, seed: int) -> None:
    from rollwise.store.cost import show_seconds

    result = say(
        "{game}: learned play averages {mean:.1f} ± {margin:.1f} points. Best play may score more.",
        game=rules.name,
        mean=solved.value,
        margin=max(solved.margin, 0.1),
    )
    tell(result, bold=True)
    if not solved.games:
        tell(say("The table was there already; --minutes N goes on learning from it."))
    else:
        work = say(
            "Learned for {time}. That work was --games {games} --seed {seed}.",
            time=show_seconds(solved.seconds),
            games=solved.games,
            seed=seed,
        )
        tell(work)
        if not solved.built:
            tell(say("It did not play clearly better than the table that was there, which stays."))
    tell(say("Table: {path}", path=printable(solved.path)))
