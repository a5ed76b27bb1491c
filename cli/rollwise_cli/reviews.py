"""Reviews as the terminal shows them."""

from __future__ import annotations

from rollwise.coach.review import PlayerReview, Review
from rollwise.coach.trend import Trend
from rollwise.errors import InputError
from rollwise.rules.dice import show_dice
from rollwise.rules.files import CLASSIC_POKER
from rollwise.text import counted, listed, quoted
from rollwise_cli.figures import figure, points
from rollwise_cli.output import say, table
from rollwise_cli.words import how_sure, move_name


def only(reviews: list[Review], name: str | None) -> list[Review]:
    if name is None:
        return reviews
    names = {player.name.casefold(): player.name for one in reviews for player in one.players}
    if name.casefold() not in names:
        choices = listed(map(quoted, names.values()), "or")
        raise InputError(f"No player is called {quoted(name)}. Use {choices}.")
    return [
        one._replace(players=tuple(p for p in one.players if p.name.casefold() == name.casefold()))
        for one in reviews
    ]


def show_review(review: Review, show_all: bool = False) -> None:
    match = review.match
    unfinished = "" if match.is_over else ", unfinished, so scores are expected ones"
    say(f"Review of {match.variant.name}{unfinished}.", bold=True)
    for player in review.players:
        say()
        _show_player(player, bool(match.cards), match.poker, show_all)


def _show_player(player: PlayerReview, has_card: bool, poker: bool, show_all: bool) -> None:
    show = figure(has_card)
    luck = f"{'-' if player.luck < 0 else '+'} {show(abs(player.luck))}"
    luck += " luck and unrecorded play" if player.ungraded_turns or player.ungraded else " luck"
    start = "at the start" if player.first_turn == 1 else f"at turn {player.first_turn}"
    say(
        f"{player.name}: {show(player.score)} = {show(player.start)} {start} "
        f"{luck} - {show(player.errors)} errors",
        bold=True,
    )
    if player.ungraded_turns:
        say(
            f"Not all rolls are known in {counted(player.ungraded_turns, 'turn')}, which brought "
            f"{show(player.ungraded, sign='+')}. Only the decisions that are known are graded."
        )
    unforced = sum(not decision.forced for decision in player.decisions)
    if unforced or not player.ungraded_turns:
        mistakes = counted(len(player.mistakes), "mistake")
        say(
            f"{mistakes} in {counted(unforced, 'unforced decision')}, "
            f"a loss of {show(player.loss_per_decision)} for each decision."
            + (f" Grade: {player.grade}." if player.grade else "")
        )
    gambles = [decision for decision in player.decisions if decision.to_win]
    right = [decision for decision in player.decisions if show_all and not decision.loss]
    rows = []
    for decision in [*player.mistakes, *gambles, *right]:
        step = decision.step
        moves = (decision.played.move, decision.best.move)
        played, best = (
            move_name(move, step.card.game if step.card else None, poker) for move in moves
        )
        best = f"best to win{how_sure(decision)}" if decision.to_win else best
        left = step.rolls_left if step.known == "rolls" else "final"
        where = [f"{step.turn:>2}", show_dice(sorted(step.dice), poker), left]
        loss = show(decision.loss)
        is_tiny = decision.loss and loss == show(0)
        rows.append([*where, played, best, f"<{loss.replace('.00', '.01')}" if is_tiny else loss])
    if rows:
        table(["Turn", "Dice", "Left", "Played", "Best", "Loss"], rows, left=5)
    if has_card and player.luck_by_turn:
        say()
        turns = enumerate(player.luck_by_turn, player.first_turn)
        say("Luck by turn: " + "  ".join(f"{n}:{points(luck, 1, '+')}" for n, luck in turns))


def show_trend(trend: Trend, files: list[str]) -> None:
    show = figure(trend.game != CLASSIC_POKER)
    heading = f"{trend.name}, {counted(len(files), 'game')} of {trend.game}"
    if files[1:] and trend.change:
        way = "fell" if trend.change < 0 else "rose"
        heading += f": the loss for each decision {way} by {show(abs(trend.change))}"
    say(f"{heading}.", bold=True)
    rows = [
        [file, *map(show, (g.score, g.luck, g.errors, g.loss_per_decision)), g.grade or ""]
        for file, g in zip(files, trend.games, strict=True)
    ]
    table(["File", "Score", "Luck", "Errors", "Per decision", "Grade"], rows)
    if trend.kinds:
        kinds = [[kind, count, show(loss)] for kind, (count, loss) in trend.kinds.items()]
        table(["Mistake", "Times", "Loss"], kinds)
