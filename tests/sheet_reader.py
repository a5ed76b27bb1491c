"""A player who has only the printed words of a cheat sheet, and the slow solver's rules."""

import re
from collections import Counter
from functools import cache

import slow
from rollwise.cheat_sheet import simple
from rollwise.cheat_sheet.conditions import conditions_for
from rollwise.cheat_sheet.patterns import patterns_for
from rollwise.cheat_sheet.strategy import KeepRule, Lists, Pars, Strategy, sure_boxes


def random_strategy(game, random):
    """Nonsense, but with every kind of rule that a search could write."""

    def one_of(parts):
        kind = random.choice(list(dict.fromkeys(map(type, parts))))
        return random.choice([part for part in parts if type(part) is kind])

    patterns, conditions = patterns_for(game, [-2, 0, 3]), conditions_for(game)
    rules = [
        KeepRule(one_of(patterns), tuple(one_of(conditions) for _ in range(random.randint(0, 2))))
        for _ in range(random.randint(1, 12))
    ]
    pars = [tuple(random.randint(-2, 12) for _ in game.boxes) for _ in range(2)]
    sure = sure_boxes(game, False) if random.random() < 0.7 else ()
    return Strategy(Pars(*pars, random.randint(1, 4)), tuple(rules), random.randint(-5, 5), sure)


def random_simple_strategy(game, random):
    patterns = list(filter(simple.allows, patterns_for(game, [])))
    conditions = [(each,) for each in conditions_for(game) if simple.allows(each)]
    rules = [
        KeepRule(random.choice(patterns), random.choice([(), random.choice(conditions)]))
        for _ in range(5)
    ]
    boxes, sure = range(len(game.boxes)), sure_boxes(game, True)
    wanted = [(box, random.randint(1, 12)) for box in random.sample(boxes, len(boxes))]
    lists = Lists(tuple(wanted[1:]), tuple(random.sample(boxes, len(boxes))))
    return Strategy(lists, tuple(rules), 1, sure)


def numbers(text):
    return [int(number) for number in re.findall(r"-?\d+", text.replace("-", " "))]


class Reader:
    def __init__(self, game, printed):
        self.game, self.printed, self.solver = game, printed, slow.solver(game)
        self.by_name = {box.name: box for box in game.boxes}
        notes = " ".join(printed["box_notes"])
        times = [f"{word} the margin" in notes for word in ("double", "triple", "quadruple")]
        self.weight = 2 + times.index(True) if any(times) else 1
        self.mean, self._after, self.in_play = map(cache, (self._mean, self._after, self.in_play))

    def start(self):
        return self.solver.card(self.game.card())

    def _mean(self, card):
        return self._after(card, (), self.solver.rolls(card) - 1) if card[0] else 0

    def _after(self, card, keep, left):
        total = 0
        for roll, chance in slow.throws(keep, self.game.dice):
            move = self.move(card, roll, left)
            if isinstance(move, tuple):
                total += chance * self._after(card, move, left - 1)
            else:
                _, gain, after = self.solver.fills(card, roll, left)[move]
                total += chance * (gain + self.mean(after))
        return total

    def move(self, card, roll, left):
        """The dice kept, or a box's id."""
        margins = self.margins(card, roll, left)
        is_made = self.is_made(card, roll, left)
        margin, free = max(margins.values()), left - min(left, card[3])
        has_own_rule = self.game.bonus_rolls and not self.game.save_rerolls
        if left and not free and has_own_rule:
            notes = " ".join(self.printed["keep_notes"])
            below = int(re.search(r"every margin is below (-?\d+)", notes)[1])
            left = int(margin < below or len(card[0]) == 1)
        elif has_own_rule:
            left = free
        keep = self.keep(card, roll, left, margin) if left and not is_made else roll
        return max(margins, key=margins.get) if keep == roll else keep

    def is_made(self, card, roll, left):
        first_rule = next(iter(self.printed["keep_rules"]), "")
        found = re.search(
            r"would score in (.*?)(, or earn an extra bonus)?(: stop)?\.$", first_rule
        )
        if found and found[2] and card[2] and len(set(roll)) == 1:
            return True
        boxes = [self.by_name[name] for name in re.split(", | or ", found[1])] if found else []
        fills = self.solver.fills(card, roll, left)
        return any(box.id in fills and fills[box.id][0] != box.miss for box in boxes)

    def in_play(self, card):
        game, is_open = self.game, [box for box in self.solver.uppers if box.id in card[0]]
        moments = self.solver.moments
        scores = [
            {s for first in moments for s in slow.every_score(box, game.dice, first, game.wild)}
            | ({box.miss} if box.after else set())
            for box in is_open
        ]
        least, most = (card[1] + sum(map(pick, scores)) for pick in (min, max))
        return any(least < threshold <= most for threshold, _ in game.bonus.tiers)

    def margins(self, card, roll, left):
        found = {}
        for id, (points, _, _) in self.solver.fills(card, roll, left).items():
            is_upper = any(box.id == id for box in self.solver.uppers)
            par = self.printed["pars"][id][0 if self.in_play(card) else -1]
            found[id] = (points - par) * (self.weight if is_upper and self.in_play(card) else 1)
        return found

    def keep(self, card, roll, left, margin):
        wilds = [die for die in roll if die == self.game.wild]
        for sentence in self.printed["keep_rules"]:
            if "the dice would score" in sentence:
                continue
            sentence = sentence.replace("With any other roll: ", "If always: ")
            tests, action = sentence.removeprefix("If ").removesuffix(".").split(": ")
            *conditions, last = tests.split(", and ")
            if all(self.holds(test, card, roll, left, margin) for test in conditions):
                kept = self.kept(last, action, card, [die for die in roll if die not in wilds])
                if kept is not None and self.holds(last, card, roll, left, margin):
                    return roll if action == "stop" else tuple(sorted([*kept, *wilds]))
        return tuple(wilds)

    def holds(self, test, card, roll, left, margin):
        is_open, uppers = card[0], {box.id for box in self.solver.uppers}
        known = {
            "always": True,
            "the bonus is in play": self.in_play(card),
            "the bonus is settled": not self.in_play(card),
            "an upper box is open": bool(uppers & is_open),
            "every upper box is filled": not uppers & is_open,
            "it is the last turn": len(is_open) == 1,
        }
        if test in known:
            return known[test]
        if found := re.fullmatch(r"this turn is for (.*)", test):
            first_open = next(box for box in self.game.boxes if box.id in is_open)
            return first_open.name in found[1].split(" or ")
        if found := re.fullmatch(r"some box has a margin of (\S+) or more", test):
            return margin >= int(found[1])
        if found := re.fullmatch(r"(?:you have )?\D*(\d+) (rerolls? left|boxes are open)", test):
            have, asked = left if "reroll" in test else len(is_open), int(found[1])
            if "at most" in test or "at least" in test:
                return have <= asked if "at most" in test else have >= asked
            return have == asked
        if test.startswith("you have"):
            return True
        if found := re.fullmatch(r"(.*) is open and the dice make it.*", test):
            box = self.by_name[found[1]]
            return box.id in is_open and slow.points(box, roll, wild=self.game.wild) != box.miss
        names, state = re.fullmatch(r"(?:either )?(.*) (?:is|are both) (\w+)", test).groups()
        boxes = {self.by_name[name].id for name in re.split(" or | and ", names)}
        return bool(boxes & is_open) == (state == "open")

    def kept(self, test, action, card, dice):
        """What the rule keeps of the dice that are not wild, or None if it does not fit them."""
        counts = Counter(dice)
        open_faces = [box.needs for box in self.solver.uppers if box.id in card[0]]
        at_least = re.match(r"you have (\d)( or more| alike| \ds)", test)
        least, rest = (int(at_least[1]), test[10:]) if at_least else (1, test)
        if action == "stop":
            return dice
        if "the first such box" in action:
            return [die for die in dice if die in open_faces[:1]]
        if action == "keep every die of those faces":
            pairs, lowest = [*numbers(test), 1][:2]
            faces = [face for face in counts if face >= lowest and counts[face] >= 2]
            return [die for die in dice if die in faces] if len(faces) >= pairs else None
        if action == "keep just those dice":
            sets = [numbers(some) for some in re.split(", | or (?!more)", rest.split(" of ")[-1])]
            least = least if at_least else len(sets[0])
            choices = [list((counts & Counter(some)).elements()) for some in sets]
        elif action == "keep all those dice":
            sets = [numbers(some) for some in re.split(", | or ", rest.split("faces ")[1])]
            choices = [[die for die in dice if die in some] for some in sets]
        else:
            faces = range(1, 7) if "one face" in action else numbers(rest) or range(1, 7)
            least = 1 if "one face" in action else least
            faces = [f for f in faces if f in open_faces or "whose upper box" not in test]
            choices = [[face] * counts[face] for face in reversed(faces)]
        best = max(choices, key=len, default=[])
        return best if len(best) >= least else None


class SimpleReader(Reader):
    """Follows a simple sheet, by putting each of its rules in the words of a full one."""

    SAME = (
        (r"Keep the face that you have most of", "always: keep the largest group of one face"),
        (r"Keep (.) or more alike", r"you have \1 or more alike: keep them"),
        (r"Of the faces whose upper .*", "you have a face whose upper box is open: keep them"),
        (r"Keep (.) or more alike if .*", r"you have \1 or more alike whose upper box: keep them"),
        (r"Keep only the dice for the first .*", "an upper box is open: the first such box"),
        (r"Keep two pairs, .*", "you have pairs of 2 faces: keep every die of those faces"),
        (r"Keep every (.*)", lambda found: _any_of(numbers(found[1]))),
        (r"Keep (\d.*)", r"you have \1: keep just those dice"),
        (r"Stop if (.*)", r"\1: stop"),
    )

    def __init__(self, game, printed):
        super().__init__(game, printed | {"keep_rules": [*map(self.full, printed["keep_rules"])]})
        self.printed["keep_notes"] = ["every margin is below 1"]

    def full(self, rule):
        if "the dice would score" in rule:
            return rule
        asked, _, advice = rule.removesuffix(".").rpartition(": ")
        asked = asked.replace("While ", "").replace("When the turn", "this turn")
        words, same = next(pair for pair in self.SAME if re.fullmatch(pair[0], advice))
        return f"If {asked or 'always'}, and {re.sub(words, same, advice)}."

    def margins(self, card, roll, left):
        points = {id: fill[0] for id, fill in self.solver.fills(card, roll, left).items()}
        for id, least in self.printed["boxes_to_take"].items():
            if points.get(id, -1000) >= least:
                return {id: 1}
        return {next(id for id in self.printed["boxes_to_use_up"] if id in points): 0}


def _any_of(faces):
    return f"you have any dice among the faces {'/'.join(map(str, faces))}: keep all those dice"
