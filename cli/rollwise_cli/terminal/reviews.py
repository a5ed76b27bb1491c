"""Reviews as the terminal shows them."""

from __future__ import annotations

from collections.abc import Sequence

from rollwise.base.text import counted
from rollwise.coach.review import Decision, PlayerReview, Review
from rollwise.coach.trend import Trend
from rollwise.match.match import Match
from rollwise.rules.dice import show_dice
from rollwise_cli.terminal.output import table, tell
from rollwise_cli.wording.figures import figure, points
from rollwise_cli.wording.lessons import LEARNED_REVIEW, card_words, mistake_words, weakness_words
from rollwise_cli.wording.reasons import reasons_for
from rollwise_cli.wording.words import move_name

#: The mistakes of a game that get their reasons, and the weaknesses that get an example.
EXPLAINED = 3
#: The weaknesses that are named without --all.
NAMED = 5
#: The latest games of a trend that are listed without --all.
LISTED = 10


def seats_of(match: Match, name: str | None) -> list[int]:
    """The seat of the player with this name, if there is one. Without a name, every seat."""
    players = enumerate(match.players)
    return [seat for seat, other in players if name is None or other.casefold() == name.casefold()]


def show_review(review: Review, show_all: bool = False) -> None:
    match = review.match
    unfinished = "" if match.is_over else ", unfinished, so scores are expected ones"
    tell(f"Review of {match.variant.name}{unfinished}.", bold=True)
    if not review.exact:
        tell(LEARNED_REVIEW)
    for player in review.players:
        tell()
        _show_player(player, match, show_all)


def _show_player(player: PlayerReview, match: Match, show_all: bool) -> None:
    show = figure(match.variant.scorecard is not None)
    luck = f"{'-' if player.luck < 0 else '+'} {show(abs(player.luck))}"
    luck += " luck and unrecorded play" if player.ungraded_turns or player.ungraded else " luck"
    start = "at the start" if player.first_turn == 1 else f"at turn {player.first_turn}"
    tell(
        f"{player.name}: {show(player.score)} = {show(player.start)} {start} "
        f"{luck} - {show(player.errors)} errors",
        bold=True,
    )
    if player.ungraded_turns:
        tell(
            f"Not all rolls are known in {counted(player.ungraded_turns, 'turn')}, which brought "
            f"{show(player.ungraded, sign='+')}. Only the decisions that are known are graded."
        )
    unforced = sum(not decision.forced for decision in player.decisions)
    if unforced or not player.ungraded_turns:
        mistakes = counted(len(player.mistakes), "mistake")
        tell(
            f"{mistakes} in {counted(unforced, 'unforced decision')}, "
            f"a loss of {show(player.loss_per_decision)} for each decision."
            + (f" Grade: {player.grade}." if player.grade else "")
        )
    gambles = [decision for decision in player.decisions if decision.to_win]
    for number, decision in enumerate([*player.mistakes, *gambles]):
        tell()
        _show_mistake(decision, match, show_all or number < EXPLAINED)
    if not show_all and len(player.mistakes) + len(gambles) > EXPLAINED:
        tell()
        tell("For the reasons behind every one, review the game with --all.")
    if show_all:
        _show_best_moves([decision for decision in player.decisions if not decision.loss], match)
    if match.cards and player.luck_by_turn:
        tell()
        turns = enumerate(player.luck_by_turn, player.first_turn)
        tell("Luck by turn: " + "  ".join(f"{n}:{points(luck, 1, '+')}" for n, luck in turns))


def _show_mistake(decision: Decision, match: Match, with_reasons: bool, indent: str = "") -> None:
    card = decision.step.card
    tell(f"{indent}{mistake_words(decision, match.poker)}")
    if card:
        tell(f"{indent}  {card_words(card, match.poker)}", dim=True)
    if with_reasons:
        for sentence in reasons_for(decision, match):
            tell(f"{indent}  {sentence}")


def _show_best_moves(decisions: list[Decision], match: Match) -> None:
    rows = [
        [
            f"{step.turn:>2}",
            show_dice(sorted(step.dice), match.poker),
            step.rolls_left if step.known == "rolls" else "final",
            move_name(played.move, match.variant.scorecard, match.poker),
        ]
        for step, played, *_ in decisions
    ]
    if rows:
        table(["Turn", "Dice", "Left", "Best move, and played"], rows, left=4)


def show_trend(trend: Trend, games: Sequence[tuple[str, Match]], show_all: bool = False) -> None:
    """`games` has the file's name and the match for each game of the trend."""
    variant = games[0][1].variant
    show = figure(variant.scorecard is not None)
    heading = f"{trend.name}, {counted(len(games), 'game')} of {variant.name}"
    if show(abs(trend.change)) != show(0):
        way = "fell" if trend.change < 0 else "rose"
        heading += f": the loss for each decision {way} by {show(abs(trend.change))}"
    tell(f"{heading}.", bold=True)
    if not all(game.exact for game in trend.games):
        tell(LEARNED_REVIEW)
    rows = [
        [
            file if match.is_over else f"{file} (unfinished)",
            *map(show, (game.score, game.luck, game.errors, game.loss_per_decision)),
            game.grade or "",
        ]
        for (file, match), game in zip(games, trend.games, strict=True)
    ]
    latest = rows if show_all else rows[-LISTED:]
    table(["File", "Score", "Luck", "Errors", "Per decision", "Grade"], latest)
    if len(latest) < len(rows):
        tell()
        tell(f"Those are the last {LISTED}, and --all lists them all. Every game counts below.")
    costly = [one for one in trend.weaknesses if show(one.loss_per_game) != show(0)]
    for number, weakness in enumerate(costly if show_all else costly[:NAMED]):
        file, match = games[weakness.example_game]
        tell()
        tell(f"{weakness_words(weakness)} The worst is in {file}:", bold=True)
        _show_mistake(weakness.example, match, show_all or number < EXPLAINED, "  ")
    if not show_all and (rest := costly[NAMED:]):
        loss = show(sum(weakness.loss_per_game for weakness in rest))
        tell()
        tell(f"--all shows {len(rest)} more, for another {loss} a game.")
