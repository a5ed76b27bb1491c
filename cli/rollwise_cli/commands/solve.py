from __future__ import annotations

import click

import rollwise
from rollwise.text import printable
from rollwise_cli import options
from rollwise_cli.output import say, say_json
from rollwise_cli.waiting import with_progress


@click.command("solve")
@options.game
@click.option("--goal", default="points", metavar="points|target|duel", help="[default: points]")
@click.option("--up-to", type=int, metavar="N", help="With --goal target: the highest target.")
@options.threads
@click.option("--force", is_flag=True, help="Solve again even if the table is there.")
@click.option("--dry-run", is_flag=True, help="Only say what it would cost.")
@options.as_json
def command(
    game: str | None,
    goal: str,
    up_to: int | None,
    threads: int | None,
    force: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Build a table. Advice builds the quick ones by itself.

    A duel that is stopped goes on from where it was when you run the same command again.

    \b
    Examples:
      rollwise solve --game maxi-yatzy
      rollwise solve --game yahtzee --goal target --up-to 500
      rollwise solve --goal duel --dry-run
    """
    from rollwise.goals.solving import table_goal
    from rollwise.store.cost import check_fits, show_seconds

    rules = rollwise.game(game)
    if dry_run:
        cost = rollwise.solve_cost(rules, goal, up_to=up_to, threads=threads)
        try:
            check_fits(cost, f"Solving {rules.name} for the goal {goal}")
            fits, verdict = True, f"Solving {rules.name} for the goal {goal} would take {cost}."
        except rollwise.TooLargeError as error:
            fits, verdict = False, str(error)
        if as_json:
            say_json({"game": rules.id, "goal": goal, **cost._asdict(), "fits": fits})
        else:
            say(verdict)
        return
    solved = with_progress(
        lambda show: rollwise.solve(
            rules, goal, up_to=up_to, threads=threads, force=force, progress=show
        )
    )
    if as_json:
        say_json(solved.to_json())
        return
    say(f"{rules.name}: {table_goal(goal, up_to).result(solved.value)}.", bold=True)
    if solved.built:
        say(f"Solved {solved.states:,} states in {show_seconds(solved.seconds)}.")
    else:
        say("The table was there already; --force solves it again.")
    say(f"Table: {printable(solved.path)}")
