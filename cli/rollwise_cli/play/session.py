"""The loop of a game: roll, ask, save."""

from __future__ import annotations

import shlex
import sys
from contextlib import suppress

import rollwise
from rollwise import Advice, InputError, Keep, Match, RollwiseError
from rollwise.coach.match import dice_count, game_name
from rollwise.coach.review import judge
from rollwise.rules.dice import show_dice
from rollwise.text import counted, listed, printable
from rollwise_cli.answers import show_advice, show_hand
from rollwise_cli.output import is_terminal, note, say, write
from rollwise_cli.play.saves import SavedGame
from rollwise_cli.play.screen import draw_dice, draw_table
from rollwise_cli.reviews import show_review
from rollwise_cli.waiting import with_progress
from rollwise_cli.words import move_name, verdict

_HELP = (
    "To hold dice and reroll the rest: 44, keep 4 4, reroll 1 3, or none to reroll them all.",
    "To end the turn: a box, such as fours, fh, ss or 3k. In poker dice: stand.",
    "With your own dice: type all of them, or only those that you threw again.",
    "Also: hint, undo, card, coach (on or off), help and quit.",
)


class Session:
    def __init__(self, match: Match, saved: SavedGame, coach: bool) -> None:
        self.match, self.saved, self.coach = match, saved, coach
        self.game = rollwise.game(match.cards[0].game) if match.cards else None
        self._drawn: object = None

    def run(self) -> None:
        say(f"{game_name(self.match.game)}. Type help for the moves.", bold=True)
        try:
            while not self.match.is_over:
                self.saved.save(self.match)
                self._advance()
        except EOFError:
            say()
        finally:
            self._leave()
        if self.match.is_over:
            self._finish()

    def _advance(self) -> None:
        match = self.match
        is_bot = match.bots[match.seat] is not None
        if match.pending is None and (is_bot or not match.own_dice):
            self.match = match.roll()
        elif is_bot:
            move = with_progress(lambda show: rollwise.bot_move(match, show), self.game)
            self.match = match.play(move)
        else:
            self._ask()
            return
        last = self.match.steps[-1]
        if last.move is not None:
            words = move_name(last.move, self.game, match.poker)
            say(f"{match.players[last.seat]}: {show_dice(last.dice, match.poker)}, {words}")

    def _ask(self) -> None:
        typed = _read_line(self._prompt())
        try:
            self._obey(typed)
        except RollwiseError as error:
            say(str(error), fg="red")

    def _prompt(self) -> str:
        match, step = self.match, self.match.pending
        name = match.players[match.seat]
        if self._drawn != match.steps:
            self._drawn = match.steps
            if step or not match.steps:
                draw_table(match)
            if step:
                draw_dice(tuple(sorted(step.dice)), match.poker)
        if step is None:
            kept = f" to go with {show_dice(match.kept, match.poker)}" if match.kept else ""
            count = counted(dice_count(match.game) - len(match.kept), "die", "dice")
            return f"{name}, roll {count}{kept}> "
        left = f"{counted(step.rolls_left, 'roll')} left" if step.rolls_left else "fill a box"
        return f"{name}, {show_dice(sorted(step.dice), match.poker)}, {left}> "

    def _obey(self, typed: str) -> None:
        match, word = self.match, typed.strip().lower()
        if word in ("quit", "exit") or (word == "q" and not match.poker):
            raise EOFError
        if word in ("", "help", "?"):
            for line in _HELP:
                say(line)
        elif word in ("undo", "u"):
            self.match = match.undo()
        elif word in ("hint", "h"):
            self._hint()
        elif word == "card":
            if match.cards or match.hands:
                draw_table(match)
            else:
                say("No hand stands yet.")
        elif word in ("coach", "coach on", "coach off"):
            self.coach = not self.coach if word == "coach" else word == "coach on"
            say(f"The coach is {'on' if self.coach else 'off'}.")
        elif match.pending is None:
            self.match = match.roll(typed)
        else:
            self._move(typed)

    def _move(self, typed: str) -> None:
        before = self.match
        self.match = before.play(typed)
        self.saved.save(self.match)
        step = self.match.steps[-1]
        if step.move is not None and not isinstance(step.move, Keep):
            say(f"{before.players[step.seat]}: {move_name(step.move, self.game, before.poker)}")
        if self.coach:
            decision = with_progress(lambda show: judge(before, step, 0, show), self.game)
            say(verdict(decision, before.poker), fg="yellow" if decision.kind else "green")

    def _hint(self) -> None:
        match = self.match
        if match.pending is None:
            raise InputError("Type the dice first.")
        advice = with_progress(lambda show: match.advice(True, show), self.game)
        if isinstance(advice, Advice):
            show_advice(advice, match.poker, ", to win" if advice.goal == "duel" else "")
        else:
            show_hand(advice, match.poker)

    def _leave(self) -> None:
        self.saved.save(self.match)
        path = printable(shlex.quote(str(self.saved.path)))
        if not self.saved.is_saved:
            write(rollwise.write_record(self.match).rstrip())
        elif self.match.is_over:
            note(f"Saved. To see the review again: rollwise review {path}")
        else:
            note(f"Saved. To go on: rollwise play --resume {path}{' --coach' * self.coach}")

    def _finish(self) -> None:
        match = self.match
        draw_table(match)
        say()
        winners = [match.players[seat] for seat in match.leaders]
        points = f" with {match.cards[match.leaders[0]].total} points" if match.cards else ""
        result = "A tie between" if winners[1:] else "The winner is"
        alone = f"Game over{points}."
        say(f"{result} {listed(winners)}{points}." if match.players[1:] else alone, bold=True)
        say()
        review = with_progress(lambda show: rollwise.review(match, progress=show), self.game)
        people = [p for p, bot in zip(review.players, match.bots, strict=True) if bot is None]
        show_review(review._replace(players=tuple(people) or review.players))


def _read_line(prompt: str) -> str:
    if is_terminal(sys.stdin):
        with suppress(ImportError):
            import readline  # noqa: F401  # Gives input() its arrow keys, where there is one.
    try:
        return input(prompt)
    except UnicodeDecodeError:
        return "?"
