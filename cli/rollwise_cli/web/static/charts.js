// The charts, as SVG.

import { h } from "./dom.js";
import { range } from "./values.js";
import { _, number, percent } from "./words.js";

/**
 * The least round step that covers the span in so many steps.
 * @param {number} span @param {number} most
 */
function stepFor(span, most) {
  const steps = range(0, 5).flatMap((power) => [1, 2, 5].map((digit) => digit * 10 ** power));
  return steps.find((step) => span / step <= most) ?? span;
}

/** @param {number} low @param {number} high @param {number} most */
function ticks(low, high, most) {
  const step = stepFor(high - low, most);
  return range(Math.ceil(low / step), Math.floor(high / step)).map((n) => n * step);
}

/** @param {number} low @param {number} high @param {number} from @param {number} to */
const scale = (low, high, from, to) => (/** @type {number} */ value) =>
  from + ((value - low) / (high - low)) * (to - from);

/** @param {string} look @param {number[]} ends */
const line = (look, ...[x1, y1, x2, y2]) => h(`line.${look}`, { x1, y1, x2, y2 });

/**
 * The chance of each final score. Bars that reach the target are lit.
 * @param {Scores} odds @param {number | null} target
 */
export function distribution(odds, target) {
  const all = Object.entries(odds.distribution).map(([score, chance]) => [Number(score), chance]);
  // The thin tails of a game with bonuses would squeeze the rest into a corner.
  let below = 0;
  const shown = all.filter(([, chance]) => {
    below += chance;
    return below > 0.001 && below - chance < 0.995;
  });
  const scores = shown.map(([score]) => score);
  const [least, most] = [Math.min(...scores), Math.max(...scores)];
  const size = stepFor(most - least, 48);
  // With a target, a bar begins exactly at it.
  /** @param {number} score */
  const start = (score) => (target ?? 0) + Math.floor((score - (target ?? 0)) / size) * size;
  const bars = new Map();
  for (const [score, chance] of shown) {
    bars.set(start(score), (bars.get(start(score)) ?? 0) + chance);
  }
  const [low, high] = [start(least) - size, start(most) + 2 * size];
  const x = scale(low - 0.5, high - 0.5, 12, 328);
  const y = scale(0, Math.max(...bars.values()), 130, 22);
  /** @param {number} low @param {string} chance */
  const title = (low, chance) =>
    size > 1
      ? _("{low} to {high}: {chance}", { low, high: low + size - 1, chance })
      : _("{score}: {chance}", { score: low, chance });
  /** @param {[number, number]} bar */
  const bar = ([from, chance]) =>
    h(
      "rect.bar",
      {
        class: target != null && from >= target ? "lit" : null,
        x: x(from - 0.5) + 0.6,
        y: y(chance),
        width: x(size) - x(0) - 1.2,
        height: y(0) - y(chance),
        rx: 1.5,
      },
      h("title", title(from, percent(chance))),
    );
  const { 5: worst, 50: median, 95: best } = odds.percentiles;
  const label = _(
    "Final score: the median is {median}, and 9 games in 10 end from {worst} to {best}.",
    { median, worst, best },
  );
  return h(
    "svg.chart",
    { viewBox: "0 0 340 150", role: "img", "aria-label": label },
    [...bars].map(bar),
    line("axis", 12, 130, 328, 130),
    ticks(low, high - 1, 7).map((score) => h("text", { x: x(score), y: 145 }, score)),
    line("mean", x(odds.mean), 16, x(odds.mean), 130),
    h("text", { x: x(odds.mean), y: 11 }, _("mean")),
  );
}

/**
 * A game with no recorded choice still has its ups and downs, turn by turn.
 * @param {Reviewed} player
 * @returns {Point[]}
 */
function turnsOf({ start, luck_by_turn, first_turn }) {
  let value = start;
  return luck_by_turn.map((luck, n) => {
    value += luck;
    return { turn: first_turn + n, best: { value }, played: { value }, loss: 0 };
  });
}

/**
 * The expected result through a game, under a line of what luck alone would have made of it.
 * @param {Reviewed} player @param {boolean} isShare @param {number} width
 * @param {(decision: Decision) => void} show
 */
export function journey(player, isShare, width, show) {
  const unit = isShare ? 100 : 1;
  const { start, score } = player;
  const decisions = player.decisions.length ? player.decisions : turnsOf(player);
  const actual = [[0, start]];
  const lucky = [[0, start]];
  let lost = 0;
  decisions.forEach((one, n) => {
    actual.push([n + 1, one.best.value], [n + 1, one.played.value]);
    lucky.push([n + 1, one.best.value + lost]);
    lost += one.loss;
  });
  actual.push([decisions.length + 1, score]);
  lucky.push([decisions.length + 1, score + lost]);
  const values = [...actual, ...lucky].map(([, value]) => value);
  const [least, most] = [unit * Math.min(...values), unit * Math.max(...values)];
  const margin = Math.max((most - least) * 0.08, 1);
  const height = width > 400 ? 300 : 230;
  const floor = height - 26;
  const x = scale(0, decisions.length + 1, 38, width - 8);
  const level = scale(least - margin, most + margin, floor, 6);
  /** @param {number} value */
  const y = (value) => level(unit * value);
  /** @param {number[][]} path */
  const points = (path) => path.map(([n, value]) => `${x(n)},${y(value)}`).join(" ");
  /** @param {Decision} one @param {number} n */
  const error = (one, n) =>
    one.loss > 0 &&
    h(
      "g.error",
      { class: one.kind ? null : "gamble", onclick: () => show(one) },
      h("title", _("Turn {turn}: {verdict}", { turn: one.turn, verdict: one.verdict })),
      h("circle.reach", { cx: x(n + 1), cy: y(one.played.value), r: 13 }),
      line("drop", x(n + 1), y(one.best.value), x(n + 1), y(one.played.value)),
      h("circle", { cx: x(n + 1), cy: y(one.played.value), r: 3.5 }),
    );
  /** @param {Point} one @param {number} n */
  const turn = (one, n) =>
    one.turn !== decisions[n - 1]?.turn &&
    (width > 400 || one.turn % 2 === 1) &&
    h("text", { x: x(n + 1), y: floor + 17 }, one.turn);
  const { luck, errors } = player.figures;
  const label = _("Expected result through the game, with luck of {luck} and errors of {errors}.", {
    luck,
    errors,
  });
  return h(
    "svg.chart",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
    ticks(least - margin, most + margin, 6).map((tick) => [
      line("grid", 38, level(tick), width - 8, level(tick)),
      h(
        "text.side",
        { x: 33, y: level(tick) + 4 },
        isShare ? number(tick / 100, { style: "percent" }) : tick,
      ),
    ]),
    line("mean", 38, y(start), width - 8, y(start)),
    h("text.side", { x: 30, y: floor + 17 }, _("Turn")),
    decisions.map(turn),
    h("polygon.lost", { points: points([...actual, ...lucky.toReversed()]) }),
    h("polyline.luck", { points: points(lucky) }),
    h("polyline.actual", { points: points(actual) }),
    player.decisions.map(error),
  );
}

/**
 * One figure for each game, the oldest first.
 * @param {TrendChart} chart
 */
export function trendChart({ title, values, labels }) {
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const y = scale(least, most > least ? most : least + 1, 76, 16);
  const width = Math.min(320 / values.length, 44);
  /** @param {number} n */
  const isLabelled = (n) => values.length <= 10 || (values.length - n) % 2 === 1;
  /** @param {number} value @param {number} n */
  const bar = (value, n) => [
    h("rect.bar", {
      x: 10 + n * width + 2,
      y: Math.min(y(value), y(0)),
      width: width - 4,
      height: Math.abs(y(0) - y(value)),
      rx: 2,
    }),
    isLabelled(n) &&
      h("text", { x: 10 + (n + 0.5) * width, y: Math.min(y(value), y(0)) - 4 }, labels[n]),
  ];
  return h(
    "svg.chart",
    { viewBox: "0 0 340 80", role: "img", "aria-label": `${title}: ${labels.join(", ")}` },
    values.map(bar),
    line("axis", 10, y(0), 330, y(0)),
  );
}
