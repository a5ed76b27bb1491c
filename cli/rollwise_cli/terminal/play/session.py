"""The loop of a game: roll, ask, save."""

from __future__ import annotations

import sys
from contextlib import suppress

import rollwise
from rollwise import Advice, InputError, Match, RollwiseError
from rollwise.base.sentences import Command, Sentence, command_line, paragraph, say, say_counted
from rollwise.base.text import printable
from rollwise.cards.moves import show_move
from rollwise.coach.review import judge, position_of
from rollwise.match.events import Correction
from rollwise.match.parser import after_words, read_typed
from rollwise.match.situation import Step
from rollwise.rules.dice import show_dice
from rollwise_cli.terminal.answers import show_advice, show_hand
from rollwise_cli.terminal.messages import for_terminal
from rollwise_cli.terminal.output import is_terminal, note, tell, write
from rollwise_cli.terminal.play.saves import SavedGame
from rollwise_cli.terminal.play.screen import draw_dice, draw_table
from rollwise_cli.terminal.reviews import show_review
from rollwise_cli.terminal.waiting import with_progress
from rollwise_cli.wording.reasons import reasons_for
from rollwise_cli.wording.words import box_name, move_name, verdict

_HELP = (
    say("To hold dice and reroll the rest: 44, keep 4 4, reroll 1 3, or none to reroll them all."),
    say("To end the turn: a box, such as fours, fh, ss or 3k. In poker dice: stand."),
    say("Also: hint, undo, card, coach (on or off), help and quit."),
)
_HELP_WITH_OWN_DICE = (
    say("For a roll: type all the dice, or only those that you threw again."),
    say("For a whole turn at once: its points, as fours 12, or its final dice, as 44412 fours."),
    say("To cross a box out: scratch fours."),
    say("To put a card right: correct Ann fours 8, or correct Ann threes 9 instead of fours."),
)


class Session:
    def __init__(self, match: Match, saved: SavedGame, coach: bool) -> None:
        self.match, self.saved, self.coach = match, saved, coach
        self.game = match.variant.scorecard
        self._drawn: object = None
        self._has_explained = False

    def run(self) -> None:
        tell(say("{game}. Type help for the moves.", game=self.match.variant.name), bold=True)
        try:
            while not self.match.is_over:
                self.saved.save(self.match)
                self._advance()
        except EOFError:
            tell()
        finally:
            self._leave()
        if self.match.is_over:
            self._finish()

    def _advance(self) -> None:
        match = self.match
        if match.pending is None and not match.wants_dice:
            self.match = match.roll()
        elif match.bots[match.seat] is not None:
            move = with_progress(lambda show: rollwise.bot_move(match, show), self.game)
            self.match = match.play(move)
        else:
            self._ask()
            return
        if self.match.situation.moves_made > match.situation.moves_made:
            last = self.match.steps[match.situation.moves_made]
            assert last.move is not None
            words = move_name(last.move, self.game, match.poker)
            player, dice = match.players[last.seat], show_dice(last.dice, match.poker)
            tell(say("{player}: {dice}, {move}", player=player, dice=dice, move=words))

    def _ask(self) -> None:
        typed = read_line(self._prompt())
        try:
            self._obey(typed)
        except RollwiseError as error:
            tell(for_terminal(error), fg="red")

    def _prompt(self) -> str:
        match, step = self.match, self.match.pending
        if self._drawn != match:
            self._drawn = match
            if step or not match.steps or match.steps[-1].known != "rolls":
                draw_table(match)
            if step:
                draw_dice(tuple(sorted(step.dice)), match.poker)
        return for_terminal(_ask_for_move(match, step) if step else _ask_for_dice(match)) + "> "

    def _obey(self, typed: str) -> None:
        match, word = self.match, typed.strip().lower()
        if word in ("quit", "exit") or (word == "q" and not match.poker):
            raise EOFError
        if word in ("", "help", "?"):
            self._help()
        elif word in ("undo", "u"):
            self.match = match.undo()
        elif word in ("hint", "h"):
            self._hint()
        elif word == "card":
            if match.cards or match.hands or match.shown:
                draw_table(match)
            else:
                tell(say("No hand stands yet."))
        elif word in ("coach", "coach on", "coach off"):
            self.coach = not self.coach if word == "coach" else word == "coach on"
            tell(say("The coach is on.") if self.coach else say("The coach is off."))
        else:
            self._act(typed)

    def _help(self) -> None:
        if self.match.own_dice:
            for line in _HELP_WITH_OWN_DICE:
                tell(line)
            if any(card.bonus_rolls for card in self.match.cards):
                tell(say("If such a turn took a bonus roll: fours 12 using a bonus roll."))
        if self.game and self.game.columns:
            tell(say("Name a box with its column: {box}.", box=self.game.boxes[0].id))
            if any(column.announce for column in self.game.columns):
                tell(say("To announce a box after the first roll: announce fours."))
        for line in _HELP:
            tell(line)

    def _act(self, typed: str) -> None:
        before = self.match
        event, move = read_typed(before, typed)
        self.match = match = after_words(before, event, move)
        self.saved.save(match)
        if isinstance(event, Correction):
            self._drawn = match
            draw_table(match)
            return
        number = len(match.steps) - 1 - match.situation.has_just_announced
        if not match.steps or (step := match.steps[number]).move is None:
            return
        if step.ends_turn:
            words = move_name(step.move, self.game, match.poker)
            tell(say("{player}: {move}", player=match.players[step.seat], move=words))
            if match.own_dice and before.pending:
                self._say_how_it_was_taken(step)
        if self.coach and step.dice and not step.must_stand:
            position = position_of(match, number)
            decision = with_progress(lambda show: judge(position, step, 0, show), self.game)
            tell(verdict(decision, match.poker), fg="yellow" if decision.kind else "green")
            if decision.kind:
                tell(paragraph(reasons_for(decision, match)))

    def _say_how_it_was_taken(self, step: Step) -> None:
        """One roll and a box can be a turn that was over at once, or only the end of a turn."""
        match = self.match
        rolls = [
            other for other in match.steps if (other.seat, other.turn) == (step.seat, step.turn)
        ]
        if len(rolls) > 1 or match.shown:
            return
        dice = show_dice(step.dice, match.poker, "")
        ending = f"{dice} {show_move(step.move)}" if step.move else dice
        if step.known == "rolls" and step.rolls_left:
            tell(
                say(
                    "Taken as your first roll. If you had rerolled, undo and type: {line}",
                    line=ending,
                )
            )
        elif step.known == "dice" and not self._has_explained:
            self._has_explained = True
            tell(say("Taken as your final dice, so the rolls before them are not graded."))

    def _hint(self) -> None:
        match = self.match
        if match.pending is None:
            raise InputError(say("Type the dice first."), code="roll-needed")
        advice = with_progress(lambda show: match.advice(True, show), self.game)
        if isinstance(advice, Advice):
            show_advice(advice, match.poker, why=True)
        else:
            show_hand(advice, match.poker, why=True)

    def _leave(self) -> None:
        self.saved.save(self.match)
        path = printable(str(self.saved.path))
        if not self.saved.is_saved:
            write(rollwise.write_record(self.match).rstrip())
        elif self.match.is_over:
            command = Command(command_line(["rollwise", "review", path]))
            note(say("Saved. To see the review again: {command}", command=command))
        else:
            flags = ["--coach"] if self.coach else []
            command = Command(command_line(["rollwise", "play", "--resume", path, *flags]))
            note(say("Saved. To go on: {command}", command=command))

    def _finish(self) -> None:
        match = self.match
        draw_table(match)
        tell()
        tell(match.result or "", bold=True)
        tell()
        review = with_progress(lambda show: rollwise.review(match, progress=show), self.game)
        people = [p for p, bot in zip(review.players, match.bots, strict=True) if bot is None]
        show_review(review._replace(players=tuple(people) or review.players))


def _ask_for_dice(match: Match) -> Sentence:
    player, count = match.players[match.seat], match.variant.dice - len(match.kept)
    if not match.kept:
        return say_counted(
            "{player}, roll {count} die", "{player}, roll {count} dice", count, player=player
        )
    return say_counted(
        "{player}, roll {count} die to go with {kept}",
        "{player}, roll {count} dice to go with {kept}",
        count,
        player=player,
        kept=show_dice(match.kept, match.poker),
    )


def _ask_for_move(match: Match, step: Step) -> Sentence:
    choice = say("fill a box")
    if step.rolls_left:
        choice = say_counted("{count} roll left", "{count} rolls left", step.rolls_left)
    elif step.moment.spends_bonus_roll:
        choice = say("fill a box or use a bonus roll")
    if step.card and step.card.announced:
        box = box_name(step.card.game, step.card.announced)
        choice = say("{box} announced, {choice}", box=box, choice=choice)
    player, dice = match.players[step.seat], show_dice(sorted(step.dice), match.poker)
    return say("{player}, {dice}, {choice}", player=player, dice=dice, choice=choice)


def read_line(prompt: str) -> str:
    if is_terminal(sys.stdin):
        with suppress(ImportError):
            import readline  # noqa: F401  # Gives input() its arrow keys, where there is one.
    try:
        return input(prompt)
    except UnicodeDecodeError:
        return "?"
