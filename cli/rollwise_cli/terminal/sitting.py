"""A sitting of practice in the terminal: set a position, ask, explain, remember."""

from __future__ import annotations

from functools import partial
from itertools import islice

from rollwise import Game, InputError
from rollwise.base.progress import Progress
from rollwise.base.sentences import say
from rollwise.base.text import quoted
from rollwise.coach import practice
from rollwise.coach.practice import Answer, Problem
from rollwise_cli.terminal.output import tell
from rollwise_cli.terminal.play.saves import saves_folder
from rollwise_cli.terminal.play.screen import draw_dice
from rollwise_cli.terminal.play.session import read_line
from rollwise_cli.terminal.reviews import seats_of
from rollwise_cli.terminal.stored import HistoryFile, records_in
from rollwise_cli.terminal.waiting import with_progress
from rollwise_cli.wording import lessons

#: Only the latest saved games are searched for mistakes.
MOST_GAMES = 20
_HELP = "Type the dice to keep (44, or none), or a box (fours, fh). Also: skip and quit."


class Sitting:
    def __init__(self, game: Game, player: str | None, seed: int | None) -> None:
        self.game, self.seed = game, seed
        self.asked: list[str] = []
        self.answers: list[Answer] = []
        self.file = HistoryFile(saves_folder() / "practice.json")
        saved = records_in(saves_folder(), last_first=True) if saves_folder().is_dir() else ()
        played = (
            (match, seat)
            for _, match in saved
            for seat in seats_of(match, player)
            if match.game == game and match.bots[seat] is None
        )
        self.played = list(islice(played, MOST_GAMES))
        if player is not None and not self.played:
            raise InputError(
                say(
                    "No saved game of {game} has a player called {name}.",
                    game=game.name,
                    name=quoted(player),
                ),
                code="unknown-player",
            )

    def run(self, count: int) -> None:
        tell(f"Practice for the best average score. {_HELP}")
        try:
            for number in range(1, count + 1):
                problem = with_progress(self._next_problem, self.game)
                self.asked.append(problem.key)
                _show(problem, f"{number} of {count}")
                if answer := _ask(problem):
                    self._take(problem, answer)
        except EOFError:
            tell()
        if self.answers:
            unlearned = practice.unlearned(self.file.history, self.game)
            tell()
            tell(lessons.sitting_words(self.answers, len(unlearned)), bold=True)

    def _next_problem(self, progress: Progress) -> Problem:
        history, played = self.file.history, self.played
        return practice.next_problem(self.game, history, self.asked, played, self.seed, progress)

    def _take(self, problem: Problem, answer: Answer) -> None:
        self.answers.append(answer)
        self.file.change(partial(practice.recorded, problem=problem, is_good=answer.is_good))
        verdict, *reasons = lessons.answer_words(answer)
        tell(verdict, fg="green" if answer.is_good else "yellow")
        for sentence in reasons:
            tell(sentence)


def _show(problem: Problem, number: str) -> None:
    tell()
    tell(f"{number}. {lessons.SOURCES[problem.source]}".rstrip(), bold=True)
    tell(lessons.card_words(problem.card, list_open=True))
    draw_dice(problem.dice, poker=False)
    tell(lessons.problem_words(problem))


def _ask(problem: Problem) -> Answer | None:
    """None if the position is skipped."""
    while True:
        typed = read_line(f"{' '.join(map(str, problem.dice))}> ").strip()
        if typed.lower() in ("quit", "exit", "q"):
            raise EOFError
        if typed.lower() == "skip":
            return None
        if typed.lower() in ("", "help", "?", "hint"):
            tell(_HELP)
            continue
        try:
            return practice.grade(problem, typed)
        except InputError as error:
            tell(error, fg="red")
