// House rules: any game with a card, changed with plain controls. The address holds the rules.

import { button, menu, numbers, panel, toggle, withField } from "./controls.js";
import { showLink } from "./dialogs.js";
import { h } from "./dom.js";
import { saveRules } from "./files.js";
import { rulesIn, rulesLink } from "./links.js";
import {
  bonusOf,
  COLUMNS,
  idOf,
  isNeeded,
  partsOf,
  withBonus,
  withBox,
  withColumn,
  withoutBox,
} from "./rule-edits.js";
import { playWith } from "./setup.js";
import { lookUp, redraw, showProblem } from "./shell.js";
import { messageOf } from "./values.js";
import { _, named } from "./words.js";

const MOST_POINTS = 1000;
const USUAL_POINTS = 25;

/** @type {Catalog} */
let catalog;
/** @type {Rules} */
let rules = {};
/** @type {Game | undefined} The last rules that the engine took, which name the boxes. */
let lastGood;
/** @type {Game | undefined} The first, whose boxes can be added again as they were. */
let firstGood;
/** @typedef {NonNullable<ReturnType<typeof judged>["answer"]>} Judged */
/** @type {((answer: Judged) => void) | null} A tap that waits for the engine to take the rules. */
let waiting = null;

/** @type {View["open"]} */
export function open(offered, _id, keys) {
  [catalog, lastGood, firstGood, waiting] = [offered, undefined, undefined, null];
  rules = catalog.games.find(({ data }) => data)?.data ?? {};
  try {
    rules = rulesIn(keys) ?? rules;
  } catch (error) {
    showProblem(messageOf(error));
  }
}

/** Changed rules must not pass for the game that they came from. @param {Rules} changed */
function change(changed) {
  const isBuiltIn = catalog.games.some(({ data }) => data?.name === changed.name);
  const name = isBuiltIn
    ? _("{game}, our way", { game: named("game", String(changed.name)) })
    : changed.name;
  rules = { ...changed, name };
  history.replaceState(null, "", rulesLink(rules));
  redraw();
}

const judged = () => lookUp("rules", { game: idOf(rules), rules });

/**
 * The tap that leaves a field also changes the rules, so it comes before their answer.
 * @param {(answer: Judged) => void} act
 */
const onceJudged = (act) => () => {
  if (![...document.querySelectorAll("input")].every((field) => field.reportValidity())) return;
  waiting = act;
  redraw();
};

export function draw() {
  const { answer, refusal } = judged();
  lastGood = answer?.game ?? lastGood;
  firstGood ??= lastGood;
  const [act, off] = [waiting, Boolean(refusal)];
  if (answer || refusal) waiting = null;
  if (answer && act) queueMicrotask(() => act(answer));
  return h(
    "div.narrow",
    { key: "rules" },
    panel(_("House rules"), generalFields()),
    panel(_("Boxes"), Object.entries(partsOf(rules, "boxes")).map(boxRow), addBoxMenu()),
    panel(_("Columns"), columnFields()),
    h(
      "div.outcome",
      // These come first, so that they keep their elements and lose no tap as warnings come and go.
      h(
        "div.actions",
        button(
          _("Play"),
          onceJudged(({ game }) => playWith(game)),
          { class: "main", off },
        ),
        button(
          _("Link"),
          onceJudged(() => showLink(rulesLink(rules))),
          { off },
        ),
        button(
          _("Save as a file"),
          onceJudged(({ file }) => saveRules(file)),
          { off },
        ),
      ),
      refusal && h("p.warning", { role: "alert" }, refusal.error),
      answer?.doubts.map((doubt) => h("p.warning", doubt)),
    ),
    lastGood &&
      panel(
        _("In words"),
        lastGood.rules.map((line) => h("p", line)),
      ),
  );
}

/** @param {string} label @param {unknown} value @param {(value: number) => void} choose */
function pointsInput(label, value, choose) {
  const onchange = withField((field) => field.reportValidity() && choose(field.valueAsNumber));
  const limits = { type: "number", inputmode: "numeric", required: true, min: 0, max: MOST_POINTS };
  return h("input", { ...limits, "aria-label": label, value, onchange });
}

/** @type {typeof pointsInput} */
const pointsField = (label, value, choose) =>
  h("label.field", h("span", label), pointsInput(label, value, choose));

function generalFields() {
  /** @param {string} key */
  const setting = (key) => (/** @type {unknown} */ value) => change({ ...rules, [key]: value });
  const { threshold, points } = bonusOf(rules);
  /** @type {Choice<unknown>[]} */
  const jokers = [
    ["none", _("No joker")],
    ["forced", _("Own upper box first")],
    ["free", _("Any open box")],
    ["maximum", _("Any box, at its most")],
  ];
  const name = { "aria-label": _("Name"), maxlength: 40, value: named("game", String(rules.name)) };
  const onchange = withField((field) => setting("name")(field.value));
  return [
    h("label.field", h("span", _("Name")), h("input", { ...name, onchange })),
    menu(_("Rolls in a turn"), numbers(1, 5), Number(rules.rolls), setting("rolls")),
    menu(
      _("Bonus rolls"),
      numbers(0, 5),
      Number(rules["bonus-rolls"] ?? 0),
      setting("bonus-rolls"),
    ),
    pointsField(_("Upper bonus"), points, (points) => change(withBonus(rules, { points }))),
    pointsField(_("Upper sum that earns it"), threshold, (threshold) =>
      change(withBonus(rules, { threshold })),
    ),
    menu(_("Joker"), jokers, rules.joker ?? "none", setting("joker")),
    pointsField(_("Extra bonus"), rules["extra-bonus"] ?? 0, setting("extra-bonus")),
  ];
}

/** @param {[string, Keys]} box */
function boxRow([id, keys]) {
  const box = lastGood?.rows?.find((row) => row.id === id)?.name ?? String(keys?.name ?? id);
  const isFixed = typeof keys?.points === "number";
  /** @type {Choice<unknown>[]} */
  const kinds = [
    [isFixed ? keys.points : USUAL_POINTS, _("Fixed points")],
    ["sum", _("Sum of all dice")],
    ["matching", _("Sum of those dice")],
  ];
  const setPoints = (/** @type {unknown} */ points) => change(withBox(rules, id, { points }));
  const drop = { class: "round", off: isNeeded(rules, id), "aria-label": _("Drop {box}", { box }) };
  return h(
    "div.tools.box-rule",
    { key: id },
    h("b", box),
    !keys?.face && menu(_("How {box} scores", { box }), kinds, keys?.points, setPoints),
    isFixed && pointsInput(_("Points for {box}", { box }), keys.points, setPoints),
    button("×", () => change(withoutBox(rules, id)), drop),
  );
}

/** The boxes of the games with as many dice, each as the first one with that name has it. */
function addBoxMenu() {
  const ours = partsOf(rules, "boxes");
  /** @type {Map<string, Choice<() => void>>} */
  const offers = new Map();
  for (const { data, rows = [], dice } of [...(firstGood ? [firstGood] : []), ...catalog.games]) {
    if (!data || dice !== rules.dice || (data.difference && data !== firstGood?.data)) continue;
    for (const { id, name } of rows) {
      const add = () => change(withBox(rules, id, partsOf(data, "boxes")[id]));
      if (!(id in ours || offers.has(name))) offers.set(name, [add, name]);
    }
  }
  /** @type {Choice<() => void>} */
  const none = [redraw, "…"];
  return (
    offers.size > 0 && menu(_("Add a box"), [none, ...offers.values()], redraw, (add) => add())
  );
}

function columnFields() {
  const ours = rules.columns ? partsOf(rules, "columns") : { free: COLUMNS.free };
  return Object.entries({ ...COLUMNS, ...ours }).map(([id, keys]) =>
    toggle(named("column", String(keys?.name ?? id)), id in ours, (isOn) =>
      change(withColumn(rules, id, isOn)),
    ),
  );
}
