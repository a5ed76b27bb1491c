"""Judging a game: final score = the empty card's value + luck - errors."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from rollwise.advice.ranking import Ranked
from rollwise.base.errors import InputError, TableNeededError, TooLargeError
from rollwise.base.notebook import html_table, show_value
from rollwise.base.progress import Progress
from rollwise.base.remarks import remark
from rollwise.base.sentences import say
from rollwise.base.text import quoted
from rollwise.cards.card import Card
from rollwise.cards.moves import Announce, Keep, Score, is_miss
from rollwise.goals.values import has_exact_values
from rollwise.match.events import Correction
from rollwise.match.match import Match
from rollwise.match.situation import Step
from rollwise.model.ties import POINTS_TIE

#: The most loss for each unforced decision, in points, that earns each grade.
GRADES = {"perfect": 0.0, "expert": 0.1, "strong": 0.25, "good": 0.5, "fair": 1.0, "beginner": 1e9}
#: The weaker bots play for points. Only with so few boxes open are their moves checked for the win.
LATE = 8


class Decision(NamedTuple):
    step: Step
    played: Ranked
    best: Ranked
    #: What the roll before this decision added to the expected result.
    luck: float
    #: Whether every move was as good as any other.
    forced: bool
    #: For a loss of points that was the best move to win: "exact" or "estimate".
    to_win: str | None = None
    #: False if the moves' values were learned, so that the loss and the luck are estimates.
    exact: bool = True

    @property
    def loss(self) -> float:
        return self.played.loss

    @property
    def kind(self) -> str | None:
        """What sort of mistake this was, or None if it was none."""
        played, best = self.played.move, self.best.move
        if not self.loss or self.to_win:
            return None
        if isinstance(played, Announce):
            return "announced the wrong box" if isinstance(best, Announce) else "announced in vain"
        if isinstance(best, Announce):
            return "did not announce"
        if isinstance(played, Keep):
            return "kept the wrong dice" if isinstance(best, Keep) else "rolled on too long"
        if isinstance(best, Keep):
            return "stopped too early"
        is_scratch = is_miss(played, self.step.card.game if self.step.card else None)
        return "scratched the wrong box" if is_scratch else "filled the wrong box"

    def to_json(self) -> dict[str, Any]:
        step = self.step
        return {
            "turn": step.turn,
            "card": None if step.card is None else str(step.card),
            "dice": sorted(step.dice),
            "rolls_left": step.rolls_left,
            "played": self.played.to_json(),
            "best": self.best.to_json(),
            **{key: getattr(self, key) for key in ("loss", "luck", "forced", "to_win", "kind")},
            **({} if self.exact else {"exact": False}),
        }


class PlayerReview(NamedTuple):
    """Points in a scorecard game, and shares of the pot in classic poker dice."""

    name: str
    start: float
    luck_by_turn: tuple[float, ...]
    #: The final score, or the expected one if the game is not over.
    score: float
    decisions: tuple[Decision, ...]
    #: The turns whose rolls are not all known, or whose box was corrected.
    ungraded_turns: int = 0
    #: The part of `luck` that those turns brought. It may hide errors that nobody recorded.
    ungraded: float = 0.0
    #: Later than 1 in a game that was joined. `start` is the value of the card at that time.
    first_turn: int = 1
    #: False if `start`, the luck and the errors rest on learned values.
    exact: bool = True

    @property
    def luck(self) -> float:
        return sum(self.luck_by_turn)

    @property
    def errors(self) -> float:
        """All that was given away, gambles to win included."""
        return sum(decision.loss for decision in self.decisions)

    @property
    def mistakes(self) -> list[Decision]:
        """The worst first."""
        return sorted((d for d in self.decisions if d.kind), key=lambda d: -d.loss)

    @property
    def loss_per_decision(self) -> float:
        """The mistakes' loss for each decision that was not forced."""
        unforced = sum(not decision.forced for decision in self.decisions)
        return sum(mistake.loss for mistake in self.mistakes) / max(unforced, 1)

    @property
    def grade(self) -> str | None:
        if all(decision.forced or decision.step.card is None for decision in self.decisions):
            return None
        return next(grade for grade, most in GRADES.items() if self.loss_per_decision <= most)

    def to_json(self) -> dict[str, Any]:
        keys = "name start luck errors score loss_per_decision grade luck_by_turn"
        keys += " ungraded_turns ungraded first_turn"
        decisions = [decision.to_json() for decision in self.decisions]
        return {key: getattr(self, key) for key in keys.split()} | {"decisions": decisions}


class Review(NamedTuple):
    match: Match
    players: tuple[PlayerReview, ...]

    @property
    def exact(self) -> bool:
        return all(player.exact for player in self.players)

    def to_json(self) -> dict[str, Any]:
        return {
            **({} if self.exact else {"exact": False}),
            "game": self.match.variant.id,
            "goal": self.match.variant.goal,
            "finished": self.match.is_over,
            "players": [player.to_json() for player in self.players],
        }

    def __repr__(self) -> str:
        players = [
            f"{name} {score} (luck {luck}, errors {errors})"
            for name, score, luck, errors, _ in self._rows()
        ]
        return f"<Review {self._marked(self.match.variant.id)}: {', '.join(players)}>"

    def _repr_html_(self) -> str:
        score = "Result" if self.match.is_over else "Expected result"
        header = ["Player", score, "Luck", "Errors", "Grade"]
        return html_table(self._marked(self.match.variant.name), header, self._rows())

    def _marked(self, game: str) -> str:
        return game if self.exact else f"{game} (estimate)"

    def _rows(self) -> list[list[str]]:
        is_share = self.match.variant.goal != "points"
        rows = []
        for player in self.players:
            figures = (player.score, player.luck, player.errors)
            shown = [show_value(figure, is_share) for figure in figures]
            rows.append([player.name, *shown, player.grade or ""])
        return rows


def review(match: Match, *, progress: Progress | None = None) -> Review:
    """Judge every known decision of a match, finished or not."""
    seats = range(len(match.players))
    return Review(match, tuple(player_review(match, seat, progress) for seat in seats))


def _looks_like_final_dice(match: Match, seat: int) -> bool:
    steps = [step for step in match.steps if step.seat == seat]
    stopped_at_once = (s.known == "rolls" and s.ends_turn and s.rolls_left for s in steps)
    return match.own_dice and len(steps) > 3 and all(stopped_at_once)


def judge(
    position: Match,
    step: Step,
    expected: float,
    progress: Progress | None = None,
    points_only: bool = False,
) -> Decision:
    """The step's move, made in a position that was worth `expected` before the roll."""
    advice = position.advice(progress=progress)
    moves = advice.moves
    played = next((move for move in moves if move.move == step.move), moves[0])
    luck, is_forced = moves[0].value - expected, not moves[-1].loss
    decision = Decision(step, played, moves[0], luck, is_forced, exact=advice.exact)
    if played.loss and not points_only and _may_play_to_win(position):
        # Where the chance of winning is out of reach, points are all that there is to go by.
        with suppress(TableNeededError, TooLargeError):
            to_win = position.advice(to_win=True, progress=progress)
            loss = {move.move: move.loss for move in to_win.moves}
            if not loss[played.move] and loss[moves[0].move]:
                return decision._replace(to_win="exact" if to_win.exact else "estimate")
    return decision


def _may_play_to_win(position: Match) -> bool:
    """Hints and the perfect bot play to win from the first turn, so that is never a mistake."""
    if len(position.cards) < 2:
        return False
    is_late = len(position.cards[position.seat].open) <= LATE
    return is_late or position.bots[position.seat] in (None, "perfect")


def number_of(match: Match, step: Step) -> int:
    """The number of a decision's step, whose card may have been corrected since."""
    return [other._replace(card=None) for other in match.steps].index(step._replace(card=None))


def position_of(match: Match, number: int) -> Match:
    """The match in which this step waited for its move, with its cards as they really were."""
    then = match.before_move(number)
    if then.pending is None:
        # An entered turn never waited, and neither did a roll that had to stand.
        step = match.steps[number]
        waiting = then.situation.step_at(step.moment, step.dice)._replace(known=step.known)
        if waiting.card and step.card and step.card.announced:
            waiting = waiting._replace(card=replace(waiting.card, announced=step.card.announced))
        then = replace(then, situation=then.situation._replace(steps=(*then.steps, waiting)))
    return _as_corrected(then, match)


def _corrections_since(then: Match, match: Match) -> list[tuple[Card, Correction]]:
    """Each later correction, after the card to which it was made."""
    return [
        (before.cards[event.seat], event)
        for before, event in match.story[len(then.events) :]
        if isinstance(event, Correction)
    ]


def _stands_for_a_turn(card: Card, correction: Correction) -> bool:
    return correction.box in card.open and not correction.instead_of


def _as_corrected(then: Match, match: Match) -> Match:
    """An earlier state of the match, with later corrections made to the boxes filled by then."""
    for card, later in _corrections_since(then, match):
        box = later.instead_of or later.box
        boxes = {other.id for other in card.game.boxes}
        filled_all_along = boxes - {*card.open, *then.cards[later.seat].open}
        if box in filled_all_along and later.points is not None:
            with suppress(InputError):
                then = then.after(later)
    return then


def _was_corrected(match: Match, number: int) -> bool:
    """Whether the box that this step filled was corrected, so that its dice cannot be trusted."""
    step = match.steps[number]
    return any(
        later.seat == step.seat and step.move == Score(later.instead_of or later.box)
        for _, later in _corrections_since(match.before_move(number), match)
    )


def _turns(match: Match, seat: int) -> list[list[int]]:
    """The numbers of a player's steps, turn by turn."""
    turns: list[list[int]] = [[]]
    for number, step in enumerate(match.steps):
        if step.seat == seat:
            turns[-1].append(number)
            if step.ends_turn:
                turns.append([])
    return [turn for turn in turns if turn]


class _Ledger:
    """What a player can expect, and where each change in that came from."""

    def __init__(self, start: float) -> None:
        self.expected = start
        self.luck_by_turn = [0.0]
        self.ungraded = 0.0

    def move_to(self, value: float | None, is_graded: bool) -> None:
        if value is not None:
            self.luck_by_turn[-1] += value - self.expected
            self.ungraded += 0.0 if is_graded else value - self.expected
            self.expected = value


def player_review(
    match: Match, seat: int, progress: Progress | None, points_only: bool = False
) -> PlayerReview:
    """`points_only` leaves out the slow part: telling gambles to win from mistakes."""
    if _looks_like_final_dice(match, seat):
        remark(
            say(
                "{player} never rerolled, and is graded on that. If those were "
                "the final dice of each turn, write them like `final 44412 fours`.",
                player=quoted(match.players[seat]),
            )
        )

    def value(then: Match) -> float | None:
        return match.variant.value(_as_corrected(then, match).situation, seat, progress)

    first, turns = match.after_events(0), _turns(match, seat)
    # The match as each of these turns begins, and as it stands now.
    stops = [*(match.before_roll(turn[0]) for turn in turns), match]
    written = [pair for pair in _corrections_since(first, match) if pair[1].seat == seat]
    ungraded_turns = sum(_stands_for_a_turn(*pair) for pair in written)
    start = value(first) or 0.0
    ledger, decisions = _Ledger(start), []
    ledger.move_to(value(stops[0]) if written else None, is_graded=False)
    for turn, following in zip(turns, stops[1:], strict=True):
        last = match.steps[turn[-1]]
        positions = [position_of(match, number) for number in turn]
        is_doubtful = _was_corrected(match, turn[-1]) or not _is_legal(positions[-1], last)
        for number, position in [] if is_doubtful else zip(turn, positions, strict=True):
            step = match.steps[number]._replace(card=position.steps[-1].card)
            if step.dice:
                decision = judge(position, step, ledger.expected, progress, points_only)
                ledger.move_to(decision.best.value, step.known == "rolls")
                ledger.expected = decision.played.value
                decisions += [decision] if step.move else []
        ungraded_turns += is_doubtful or last.known != "rolls"
        if last.ends_turn:
            # In poker dice, what the later players then did is this player's luck too.
            ledger.move_to(value(following), not written and last.known != "points")
        ledger.luck_by_turn.append(0.0)
    luck_by_turn = tuple(ledger.luck_by_turn[: max(len(turns), bool(written))])
    return PlayerReview(
        match.players[seat],
        start,
        luck_by_turn,
        ledger.expected,
        tuple(decisions),
        ungraded_turns,
        ledger.ungraded if abs(ledger.ungraded) > POINTS_TIE else 0.0,
        first.cards[seat].turn if first.cards else 1,
        not first.cards or has_exact_values(first.cards[seat]),
    )


def _is_legal(position: Match, step: Step) -> bool:
    """A correction can leave a later joker with no right to its box or to its points."""
    if not (step.dice and isinstance(step.move, Score) and position.corrections):
        return True
    offers = position.variant.offers(position.steps[-1])
    return (step.move, step.move.points) in ((offer, offer.points) for offer in offers)
