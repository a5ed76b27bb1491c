"""Lays known cards out as score sheets, in seeded mixes of the habits that people have.

`python tests/sheet_writer.py 5000` reads so many, and reports the shares refused and misread.
"""

import csv
import io
import json
import random
import sys
import tempfile
import warnings
from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

import rollwise

#: The boxes of Yahtzee in card order, then the words for box, points, a unit, total and game.
LANGUAGES = [
    "Ones,Twos,Threes,Fours,Fives,Sixes,Three of a kind,Four of a kind,Full house,Small straight,"
    "Large straight,Yahtzee,Chance,Category,Score,pts,Total,Game",
    "Aces,2s,3s,4s,5s,6s,3 of a kind,4 of a kind,FH,Sm. Straight,Lg. Straight,YAHTZEE,Chance,"
    "Box,Points,points,Grand total,Game",
    "Sum of 1s,Sum of 2s,Sum of 3s,Sum of 4s,Sum of 5s,Sum of 6s,3K,4K,Full House,S. Straight,"
    "B. Straight,5 of a kind,Chance,Box,Pts,p,Sum,Match",
    "Einser,Zweier,Dreier,Vierer,Fünfer,Sechser,Dreierpasch,Viererpasch,Full House,Kleine Straße,"
    "Große Straße,Kniffel,Chance,Feld,Punkte,Punkte,Gesamt,Spiel",
    "Total des 1,Total des 2,Total des 3,Total des 4,Total des 5,Total des 6,Brelan,Carré,Full,"
    "Petite suite,Grande suite,Yams,Chance,Catégorie,Points,pts,Total,Partie",
    "Ettor,Tvåor,Treor,Fyror,Femmor,Sexor,Tre lika,Fyrtal,Kåk,Liten stege,Stor stege,Yatzy,Chans,"
    "Kategori,Poäng,p,Summa,Spel",
    "Jedynki,Dwójki,Trójki,Czwórki,Piątki,Szóstki,3 jednakowe,Kareta,Ful,Mały strit,Duży strit,"
    "Generał,Szansa,Kategoria,Punkty,pkt,Razem,Gra",
    "Единицы,Двойки,Тройки,Четвёрки,Пятёрки,Шестёрки,Сет,Каре,Фулл хаус,Малый стрит,Большой стрит,"
    "Яцзы,Шанс,Категория,Очки,очков,Итого,Игра",
]
PLAYERS = ["Ann", "Bob", "Åsa", "Max", "Mary Jo", "Léo", "Player 3", "Dad", "Оля", "Kim"]
TITLES = ["Friday", "Game night", "Yahtzee", "Family cup 2026", "14 March 2026", "# At the cabin"]
REMARKS = ["(turn 2)", "(first try)", "(lucky)", "# phew", "(2nd roll)", "- so close"]
GAME = rollwise.game("yahtzee")


class Case(NamedTuple):
    layout: str
    data: bytes
    player: str | None
    card: rollwise.Card


@cache
def games():
    """Some games, each as its cards after one turn, two turns and so on."""
    stream = random.Random(0)
    played = []
    for _ in range(40):
        cards = [GAME.card()]
        while cards[-1].open:
            roll = stream.choices(stream.sample(range(1, 7), stream.randint(2, 6)), k=5)
            scores = rollwise.score(roll, card=cards[-1])
            best = max(scores, key=lambda score: score.points)
            cards.append(cards[-1].fill(stream.choice([best, stream.choice(scores)]).box, roll))
        played += [] if cards[-1].extra_bonus else [cards[1:]]
    return played


class Writer:
    """One person's habits. Each layout returns the text of a sheet."""

    def __init__(self, seed):
        self.stream = stream = random.Random(seed)
        self.pick = pick = stream.choice
        *boxes, self.corner, self.points, unit, self.total, self.game = pick(LANGUAGES).split(",")
        case = pick([str, str, str.lower, str.upper])
        dress = pick(["{0}"] * 5 + ["**{0}**", "{1}. {0}", "[{2}] {0}", "🎲 {0}"])
        self.boxes = [dress.format(case(box), n + 1, chr(97 + n)) for n, box in enumerate(boxes)]
        self.open = pick(["", "", "", "", "___", "?", ".", "open", "[ ]"])
        self.zero = pick(["0", "0", "x", "X", "-"])
        self.value = pick(["{}"] * 5 + ["**{}**", "[{}]", "{} " + unit, "{}.0"])
        self.remarks = pick([0, 0, 0.3])
        self.lists_all = pick([True, False])
        self.has_total = pick([True, False])
        turns = stream.randint(2, 12)
        names = stream.sample(PLAYERS, stream.randint(2, 4))
        self.cards = {name: pick(games())[turns - 1] for name in names}
        self.player = pick(names)
        self.card = self.cards[self.player]

    def cell(self, points):
        if points is None:
            return self.open
        if points == 0 and self.zero != "0":
            return self.zero
        remark = f" {self.pick(REMARKS)}" if self.stream.random() < self.remarks else ""
        return self.value.format(points) + remark

    def rows(self, cards):
        """A row for each box, with a cell for each card."""
        rows = [
            [box, *(self.cell(card.points[n]) for card in cards)]
            for n, box in enumerate(self.boxes)
            if self.lists_all or any(card.points[n] is not None for card in cards)
        ]
        totals = [self.total, *(str(card.total) for card in cards)]
        return [*rows, totals] if self.has_total else rows

    def table(self, rows):
        style = self.pick([",", ";", "\t", "markdown", "drawn", "left", "right"])
        if len(style) == 1:
            csv.writer(text := io.StringIO(), delimiter=style, lineterminator="\n").writerows(rows)
            return text.getvalue()
        widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
        pad = str.rjust if style == "right" else str.ljust
        rows = [[row[0].ljust(widths[0]), *map(pad, row[1:], widths[1:])] for row in rows]
        if style in ("left", "right"):
            return "".join("   ".join(row).rstrip() + "\n" for row in rows)
        bar = "|" if style == "markdown" else self.pick("│!")
        lines = [f"{bar} {f' {bar} '.join(row)} {bar}\n" for row in rows]
        ruler = "|" + self.pick(["-|", "---|", ":--|"]) * len(widths) + "\n"
        return "".join([lines[0], ruler, *lines[1:]])

    def listed(self, card, bullet, between):
        rows = self.rows([card])
        return [
            f"{bullet}{box}{between}{cell}".rstrip(" -")
            if not cell
            else f"{bullet}{box}{between}{cell}"
            for box, cell in rows
        ]

    def notes(self):
        self.player = None
        between = self.pick([": ", " ", " = ", "    ", "\t", " ... "])
        lines = self.listed(self.card, self.pick(["", "", "- ", "* "]), between)
        if self.stream.random() < 0.3:
            lines.insert(self.stream.randint(1, len(lines)), self.pick(["lucky start", "", "# hm"]))
        return "\n".join(lines)

    def headed_notes(self):
        heading = self.pick(["{}", "## {}", "{}:", "**{}**", "Player: {}"])
        parts = [
            "\n".join([heading.format(name), *self.listed(card, "", ": ")])
            for name, card in self.cards.items()
        ]
        return "\n\n".join(parts)

    def lists_side_by_side(self):
        lists = [[name, *self.listed(card, "", ": ")] for name, card in self.cards.items()]
        width = max(len(line) for lines in lists for line in lines) + 4
        rows = [[lines[n] for lines in lists] for n in range(len(lists[0]))]
        return "\n".join("".join(text.ljust(width) for text in row) for row in rows)

    def one_card(self):
        self.player = None
        return self.table([[self.corner, self.points], *self.rows([self.card])])

    def players_across(self):
        header = [self.pick([self.corner, ""]), *self.cards]
        return self.table([header, *self.rows(self.cards.values())])

    def players_down(self):
        rows = [["Player", *self.cards], *self.rows(self.cards.values())]
        return self.table(list(zip(*rows, strict=True)))

    def games_across(self):
        self.player = None
        cards = [self.pick(games())[-1], self.card, GAME.card()]
        header = [self.corner, *(f"{self.game} {n}" for n in (1, 2, 3))]
        return self.table([header, *self.rows(cards)])

    def history(self):
        self.player = None
        form = self.pick(["2026-03-{}", "{}.03.2026", "3/{}/2026", "{} March 2026"])
        dates = [form.format(day) for day in (13, 20, 27)]
        cards = [self.pick(games())[-1], self.pick(games())[-1], self.card]
        header, *rows = zip(["Date", *dates], *self.rows(cards), strict=True)
        return self.table([header, *rows[:: self.pick([1, -1])]])

    def log(self):
        rows = [
            [name, box, self.cell(card.points[n])]
            for n, box in enumerate(self.boxes)
            for name, card in self.cards.items()
            if card.points[n] is not None
        ]
        self.stream.shuffle(rows)
        return self.table([["Player", self.corner, self.points], *rows])

    def flags(self):
        self.player = None
        yes, no = self.pick([("yes", "no"), ("TRUE", "FALSE"), ("1", "0"), ("✓", "")])
        rows = [
            [box, str(points or 0), no if points is None else yes, yes if points == 0 else no]
            for box, points in zip(self.boxes, self.card.points, strict=True)
        ]
        rows = [[self.corner, self.points, "Used", "Scratched"], *rows]
        width = self.pick([3, 4])
        return self.table([row[:width] for row in rows])

    def app(self):
        shape = self.pick(
            [
                lambda points: points,
                lambda points: {"score": points or 0, "used": points is not None},
                lambda points: {"value": points or None, "struck": points == 0},
            ]
        )
        cards = {
            name: {box.id: shape(p) for box, p in zip(GAME.boxes, card.points, strict=True)}
            for name, card in self.cards.items()
        }
        players = [{"id": 7, "name": name, "scores": card} for name, card in cards.items()]
        return json.dumps(self.pick([cards, players, {"round": 4, "players": players}]))


LAYOUTS = [
    "notes",
    "notes",
    "headed_notes",
    "lists_side_by_side",
    "one_card",
    "players_across",
    "players_across",
    "players_down",
    "games_across",
    "history",
    "log",
    "flags",
    "app",
]


def case(seed):
    writer = Writer(seed)
    layout = writer.pick(LAYOUTS)
    text = getattr(writer, layout)()
    if layout != "app" and writer.stream.random() < 0.4:
        text = writer.pick(TITLES) + writer.pick(["\n", "\n\n"]) + text
    text = text.replace("\n", writer.pick(["\n", "\r\n"]))
    data = text.encode(writer.pick(["utf-8", "utf-8-sig", "utf-16"]))
    return Case(layout, data, writer.player, writer.card)


def outcomes(seeds):
    """Each seed, with "read", "refused" or "misread" and what the reader gave."""
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore", rollwise.RollwiseWarning)
        path = Path(folder, "sheet")
        for seed in seeds:
            _, data, player, card = case(seed)
            path.write_bytes(data)
            try:
                read = GAME.card(path, player=player)
            except rollwise.InputError as error:
                yield seed, "refused", error
            else:
                yield seed, "read" if read == card else "misread", read


if __name__ == "__main__":
    counts = Counter(outcome for _, outcome, _ in outcomes(range(int(sys.argv[1]))))
    for outcome in ("read", "refused", "misread"):
        print(f"{outcome}: {counts[outcome]} ({counts[outcome] / counts.total():.2%})")
