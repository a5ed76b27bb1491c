import rollwise


def move(card, dice, rolls_left):
    """Take 25 points or more at once. Otherwise chase the commonest face."""
    best = max(rollwise.score(dice, card=card), key=lambda box: box.points)
    face = max(dice, key=lambda die: (dice.count(die), die))
    if best.points >= 25 or not rolls_left or dice.count(face) == len(dice):
        return best
    return rollwise.Keep(die for die in dice if die == face)
