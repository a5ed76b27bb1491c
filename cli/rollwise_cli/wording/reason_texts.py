"""The text for each kind of reason. `move` and `other` read like "keeping 4 4" or "taking Fours".

A text is true of every position in which its kind is given, as a player would take it.
"""

from rollwise.base.sentences import pattern

_MARGINS = {
    "only-move": pattern("There is no other move."),
    "tie": pattern("It makes no difference: {other} is exactly as good."),
    "hair": pattern("It hardly matters: {other} is less than a hundredth of a point worse."),
    "close": pattern("It is a close call: {other} is only {loss} points worse."),
    "clear": pattern("On average, {other} is {loss} points worse."),
    "worse-by-estimate": pattern("By the estimate, {other} is about {loss} points worse."),
    "better-chance": pattern(
        "That gives you a chance of {value}, against {other_value} after {other}."
    ),
    "better-estimate": pattern(
        "That gives you an estimated chance of {estimate}, against {other_estimate} after {other}."
    ),
    "too-close-to-tell": pattern("The estimate can hardly tell that apart from {other}."),
    "chance-hair": pattern("It hardly matters: {other} is worse only by a hair."),
    "same-chance": pattern("After {other} your chance is the same, {value}."),
    "same-chance-fewer-points": pattern(
        "Your chance is {value} either way, but {other} averages {loss} points less."
    ),
    "better-share": pattern(
        "That takes {value} of the pot on average, against {other_value} after {other}."
    ),
}

_PROSPECTS = {
    "scores": pattern("By {move}, you end up scoring {box} {chance} of the time."),
    "scores-joker": pattern("By {move}, you end up scoring a joker in {box} {chance} of the time."),
    "more-often": pattern(
        "By {move}, you end up scoring {box} more often: {chance} of the time, against "
        "{other_chance}."
    ),
    "pays-more": pattern(
        "By {move}, you get more from {box} when you score it: {points} on average, against "
        "{other_points}."
    ),
    "averages": pattern("By {move}, you average {points} in {box}."),
    "always-misses": pattern("After {move}, the turn is sure to end with a miss."),
    "nothing-to-lose": pattern("Whatever you roll, {box} will still pay at least {points}."),
    "endings": pattern("The likeliest endings after {move}: {endings}."),
}

_POINTS = {
    "pays-now": pattern(
        "{box} brings {points} more now, and saving it would not make up for that."
    ),
    "sure-thing": pattern(
        "{box} brings a sure {points}, while {other} averages {other_points} this turn."
    ),
    "worth-saving": pattern("{box} would pay {points} now, but it is worth saving for later."),
    "save-it": pattern("{box} is worth saving for later."),
    "more-useful": pattern("{box} is of more use to you later than {other_box}."),
    "least-missed": pattern(
        "You can spare {box}, while {other} tends to use up a more useful box."
    ),
    "spends": pattern("{box} is worth saving for a bad roll, and {other} uses it up more often."),
    "better-later": pattern("After {move}, the rest of the game averages {points} points more."),
    "upper-bonus": pattern(
        "The main reason is the upper bonus: {move} leaves you better placed for it."
    ),
    "upper-bonus-earned": pattern("The main reason is the upper bonus, which you earn by {move}."),
    "upper-bonus-set-back": pattern(
        "The main reason is the upper bonus: {points} in {box} would set it back."
    ),
    "upper-penalty": pattern(
        "The main reason is the upper penalty: {move} leaves you better placed to avoid it."
    ),
    "saves-rerolls": pattern(
        "By {move} you save your rerolls, which add {points} points to later turns."
    ),
    "extra-bonus": pattern("By {move}, you earn the extra bonus {chance} of the time."),
    "extra-bonus-counts": pattern("The extra bonus counts {points} points in favour of {move}."),
    "now-and-later": pattern(
        "By {move}, you average {points} points this turn and {later} in the rest of the game."
    ),
    "upper-bonus-counts": pattern("The upper bonus counts {points} points in favour of {move}."),
    "upper-penalty-counts": pattern(
        "The upper penalty counts {points} points in favour of {move}."
    ),
    "rerolls-count": pattern("Saved rerolls count {points} points in favour of {move}."),
    "bonus-rolls-count": pattern(
        "Having a bonus roll for later counts {points} points in favour of {move}."
    ),
}

_STANDINGS = {
    "needs-this-turn": pattern("You need at least {points} from this last turn."),
    "needs": pattern(
        "After {move}, you need {points} more from your last turn.",
        "After {move}, you need {points} more from your last {count} turns.",
    ),
    "ends-short": pattern("After {move}, you end {points} short."),
    "has-total": pattern("After {move}, your total is {points}."),
    "ahead-for-now": pattern(
        "After {move} you are {points} ahead, but an opponent has a turn in hand."
    ),
    "behind-a-turn-on": pattern(
        "After {move} you are {points} behind, and an opponent has a turn in hand."
    ),
    "level-for-now": pattern(
        "After {move} you share the lead, but an opponent has a turn in hand."
    ),
    "ahead": pattern("After {move}, you are {points} ahead."),
    "behind": pattern("After {move}, you are {points} behind."),
    "level": pattern("After {move}, you share the lead."),
    "wins": pattern("By {move}, you win by {points}."),
    "loses": pattern("After {move}, you lose by {points}."),
    "ties": pattern("By {move}, you share the win."),
    "upper-is-safe": pattern("After {move}, your upper boxes have enough."),
    "upper-short": pattern("After {move}, your upper boxes are {points} short."),
}

_IN_ONE_TURN = {
    "made": pattern("These dice already make it."),
    "not-made": pattern("These dice do not make it."),
    "at-once": pattern(
        "After {move}, {count} of the {throws:,} possible throws makes it at once.",
        "After {move}, {count:,} of the {throws:,} possible throws make it at once.",
    ),
    "always-at-once": pattern("After {move}, any throw makes it."),
    "not-at-once": pattern("After {move}, the next throw cannot make it."),
}

_JOKERS = {
    "joker-own-box": pattern(
        "{other_box} is filled, so by the joker rule this roll can only go in its own upper box, "
        "{box}."
    ),
    "joker-lower-box": pattern(
        "{other_box} is filled and this roll has no upper box of its own left, so it is a joker: "
        "it can only go in a lower box, and meets whatever that box needs."
    ),
    "joker-nowhere": pattern(
        "{other_box} is filled, but a joker needs an open lower box. There is none, so this roll "
        "can only go in an upper box, as a miss."
    ),
    "joker": pattern("{other_box} is filled, so this roll is a joker, which scores in {box}."),
}

_HANDS = {
    "higher-rank": pattern("By {move}, you end with a hand of a higher rank {chance} of the time."),
    "better-hand": pattern("By {move}, you end with a better hand {chance} of the time."),
    "worse-hand": pattern("By {move}, you would end with a worse hand {chance} of the time."),
    "wins-the-pot": pattern("By {move}, you win the whole pot {chance} of the time."),
    "wins-or-splits": pattern(
        "By {move}, you win the whole pot {chance} of the time, and split it {tie_chance} of the "
        "time."
    ),
}

TEXTS = _MARGINS | _PROSPECTS | _POINTS | _STANDINGS | _IN_ONE_TURN | _JOKERS | _HANDS
