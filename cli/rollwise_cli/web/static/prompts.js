// What the felt says: what the advice is worth, and what to tap next.

import { keepOf } from "./turn.js";
import { _, ngettext } from "./words.js";

/**
 * What the best move is worth, or what the player's own hold gives away.
 * @param {Now} now @param {Advice} advice
 */
export function worth({ dice, held, thrown, turn, left, rerolls }, advice) {
  const kept = held && String(keepOf(dice, held).sort());
  const keep = advice.moves.find((move) => move.dice && String(move.dice) === kept);
  if (keep?.loss) return _("Your hold loses {loss}.", { loss: keep.cells[2] });
  const mayHaveRolls = !thrown && !left && rerolls > 0 && !turn.rolls.length;
  const hint = mayHaveRolls ? [_("Rolls left? Pick the roll above.")] : [];
  return [advice.worth, ...hint].join(" ");
}

/** @param {Now} now */
export function prompt(now) {
  const { game, table, turn, thrown, dice, held, left, isRolled } = now;
  if (!dice.length) return firstPrompt(now);
  if (!isRolled) {
    return ngettext("Tap {count} more die.", "Tap {count} more dice.", game.dice - dice.length);
  }
  if (table?.shows_first) return _("Both roll before anyone rerolls.");
  if (now.awaitsAdvice) return _("Thinking…");
  if (game.has_first_roll_scores && !left && !thrown && !turn.rolls.length) {
    return _("Tap a box to score. If it came in one roll, pick Roll 1 first.");
  }
  if (!left && now.bonusRolls) {
    // Dice that are held before their roll is named count as a first roll.
    return thrown || turn.left !== null || !now.rerolls
      ? _("Tap a box to score, or hold dice for a bonus roll.")
      : _("Tap a box to score. For a bonus roll, tap Final and then hold dice.");
  }
  if (!left || held?.every(Boolean)) return game.boxes ? _("Tap a box to score.") : _("Tap Stand.");
  if (thrown || !held) {
    return game.boxes
      ? _("Tap dice to hold them, or a box to score.")
      : _("Tap dice to hold them, or Stand.");
  }
  const count = held.filter((isHeld) => !isHeld).length;
  return ngettext("Then tap the new die.", "Then tap the {count} new dice.", count);
}

/** @param {Now} now */
function firstPrompt({ game, table, left }) {
  if (table?.shows_first) return _("Tap the first roll.");
  if (!game.boxes) return left ? _("Tap the dice.") : _("Tap the final dice.");
  return left
    ? _("Tap the dice, or a box to write its points.")
    : _("Tap the final dice, or a box to write its points.");
}
