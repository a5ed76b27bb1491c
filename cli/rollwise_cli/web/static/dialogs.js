// Small questions: a box's points, a hand, a name, which roll, and whether to go on.

import { button, menu, numbers } from "./controls.js";
import { keypad, tray } from "./dice.js";
import { find, h } from "./dom.js";
import { closeDialog, closing, openDialog } from "./shell.js";
import { _ } from "./words.js";

/**
 * Offers all that the box can hold.
 * @param {{name: string, card: Card}} player @param {Row} box
 * @param {(points: number | null, left?: number) => void} write Null empties the box.
 * @param {{offered?: number, rerolls?: number}} turn What the dice on the table make here, and the
 *   most rerolls that the turn can have left over, in a game where those count.
 */
export function askPoints({ name, card }, box, write, { offered, rerolls }) {
  let left = rerolls === undefined ? undefined : 0;
  const written = card.points[box.id];
  /** @param {number | null} points */
  const writing = (points) => closing(() => write(points, left));
  const isOpen = card.open.includes(box.id);
  const isFilled = written !== undefined || (!isOpen && "face" in box);
  const choices = box.holds.map((points) =>
    button(points, writing(points), { "aria-pressed": points === written }),
  );
  /** @param {number} count */
  function setLeft(count) {
    left = count;
  }
  openDialog(
    _("{name}: {box}", { name, box: box.name }),
    box.words && h("p.note", box.words),
    offered !== undefined && [
      button(_("Score these dice for {points}", { points: offered }), writing(offered), {
        class: "main",
      }),
      h("p.note", _("Or end the turn with other points, without these dice:")),
    ],
    rerolls && isOpen ? menu(_("Rerolls left over"), numbers(0, rerolls), 0, setLeft) : null,
    h("div.choices", choices),
    isFilled && button(_("Empty this box"), writing(null)),
  );
}

/** @param {Row[]} boxes @param {string | undefined} best @param {(box: string) => void} announce */
export function askAnnouncement(boxes, best, announce) {
  const choices = boxes.map(({ id, name }) =>
    button(
      name,
      closing(() => announce(id)),
      { class: id === best ? "main" : null, autofocus: id === best },
    ),
  );
  const note = _("The turn must then end in that box.");
  openDialog(_("Announce a box"), h("p.note", note), h("div.choices.named", choices));
}

/** @param {Game} game @param {string} title @param {(dice: Dice) => void} done @param {Dice} dice */
export function askDice(game, title, done, dice = []) {
  if (dice.length === game.dice) return closing(() => done(dice))();
  const keys = keypad(
    game,
    (pips) => askDice(game, title, done, [...dice, pips]),
    () => askDice(game, title, done, dice.slice(0, -1)),
    { canType: true, canErase: dice.length > 0 },
  );
  openDialog(title, h("div.felt", tray(game, dice), keys));
}

/** @param {string} title @param {string} name @param {(name: string) => void} done */
export function askName(title, name, done, note = "") {
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    closeDialog();
    done(/** @type {HTMLInputElement} */ (find("dialog input")).value);
  }
  const field = { "aria-label": _("Name"), value: name, required: true, maxlength: 40 };
  const ok = h("button.main", { type: "submit" }, _("OK"));
  openDialog(
    title,
    h("form.tools", { onsubmit }, h("input", { ...field, autofocus: true }), ok),
    note && h("p.note", note),
  );
}

/**
 * For a tap on the next roll's name, when nothing says what the dice on the table are.
 * @param {string} roll @param {() => void} rollOn @param {() => void} nameThese
 */
export function askWhichRoll(roll, rollOn, nameThese) {
  openDialog(
    roll,
    button(_("I will enter it now"), closing(rollOn), { class: "main", autofocus: true }),
    button(_("It is the dice on the table"), closing(nameThese)),
  );
}

/** @param {string} words @param {() => void} remove */
export function confirmDelete(words, remove) {
  const keep = button(_("Keep it"), closeDialog, { autofocus: true });
  const yes = button(_("Delete for good"), closing(remove), { class: "danger" });
  openDialog(_("Delete this game?"), h("p", words), h("div.actions", yes, keep));
}

/** @param {string} game @param {() => void} start */
export function confirmNewGame(game, start) {
  const stay = button(_("Go on with this one"), closeDialog, { autofocus: true });
  const yes = button(_("Start {game}", { game }), closing(start), { class: "main" });
  const words = _("The same players get empty cards. This game stays as it is, under Games.");
  openDialog(_("Start another game?"), h("p", words), h("div.actions", stay, yes));
}

/** @param {string} hash */
export function showLink(hash, label = _("Copy")) {
  // Without TLS a page has no clipboard object, but it may still copy what is selected.
  function copy() {
    /** @type {HTMLTextAreaElement} */ (find("dialog textarea")).select();
    showLink(hash, document.execCommand("copy") ? _("Copied") : _("Copy it by hand"));
  }
  const value = new URL(hash, location.href).href;
  openDialog(
    _("Link"),
    h("textarea", { rows: 4, readonly: true, "aria-label": _("Link"), value }),
    button(label, copy, { class: "main", autofocus: true }),
  );
}
