// The two charts, as SVG.

import { range } from "./controls.js";
import { h } from "./dom.js";

/** Never 0% or 100% unless it is so. */
export function percent(chance) {
  if (chance > 1e-12 && chance < 0.0005) return "<0.1%";
  if (chance < 1 - 1e-12 && chance > 0.9995) return ">99.9%";
  return `${(100 * chance).toFixed(1)}%`;
}

/** The least round step that covers the span in so many steps. */
function stepFor(span, most) {
  const steps = range(0, 5).flatMap((power) => [1, 2, 5].map((digit) => digit * 10 ** power));
  return steps.find((step) => span / step <= most);
}

function ticks(low, high, most) {
  const step = stepFor(high - low, most);
  return range(Math.ceil(low / step), Math.floor(high / step)).map((n) => n * step);
}

const scale = (low, high, from, to) => (value) =>
  from + ((value - low) / (high - low)) * (to - from);
const line = (look, x1, y1, x2, y2) => h(`line.${look}`, { x1, y1, x2, y2 });

/** The chance of each final score. Bars that reach the target are lit. */
export function distribution(odds, target) {
  const all = Object.entries(odds.distribution).map(([score, chance]) => [Number(score), chance]);
  // The thin tails of a game with bonuses would squeeze the rest into a corner.
  let below = 0;
  const shown = all.filter(([, chance]) => (below += chance) > 0.001 && below - chance < 0.995);
  const size = stepFor(shown.at(-1)[0] - shown[0][0], 48);
  // With a target, a bar begins exactly at it.
  const start = (score) => (target ?? 0) + Math.floor((score - (target ?? 0)) / size) * size;
  const bars = new Map();
  for (const [score, chance] of shown)
    bars.set(start(score), (bars.get(start(score)) ?? 0) + chance);
  const [low, high] = [start(shown[0][0]) - size, start(shown.at(-1)[0]) + 2 * size];
  const x = scale(low - 0.5, high - 0.5, 12, 328);
  const y = scale(0, Math.max(...bars.values()), 130, 22);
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
      h("title", `${from}${size > 1 ? ` to ${from + size - 1}` : ""}: ${percent(chance)}`),
    );
  const { 5: worst, 50: median, 95: best } = odds.percentiles;
  const label = `Final score: the median is ${median}, and 9 games in 10 end from ${worst} to ${best}.`;
  return h(
    "svg.chart",
    { viewBox: "0 0 340 150", role: "img", "aria-label": label },
    [...bars].map(bar),
    line("axis", 12, 130, 328, 130),
    ticks(low, high - 1, 7).map((score) => h("text", { x: x(score), y: 145 }, score)),
    line("mean", x(odds.mean), 16, x(odds.mean), 130),
    h("text", { x: x(odds.mean), y: 11 }, "mean"),
  );
}

/** A game with no recorded choice still has its ups and downs, turn by turn. */
function turnsOf({ start, luck_by_turn, first_turn }) {
  let value = start;
  return luck_by_turn.map((luck, n) => {
    value += luck;
    return { turn: first_turn + n, best: { value }, played: { value }, loss: 0 };
  });
}

/** The expected result through a game, under a line of what luck alone would have made of it. */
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
  const y = (value) => level(unit * value);
  const points = (path) => path.map(([n, value]) => `${x(n)},${y(value)}`).join(" ");
  const error = (one, n) =>
    one.loss > 0 &&
    h(
      "g.error",
      { class: one.kind ? null : "gamble", onclick: () => show(one) },
      h("title", `Turn ${one.turn}: ${one.verdict}`),
      h("circle.reach", { cx: x(n + 1), cy: y(one.played.value), r: 13 }),
      line("drop", x(n + 1), y(one.best.value), x(n + 1), y(one.played.value)),
      h("circle", { cx: x(n + 1), cy: y(one.played.value), r: 3.5 }),
    );
  const turn = (one, n) =>
    one.turn !== decisions[n - 1]?.turn &&
    (width > 400 || one.turn % 2 === 1) &&
    h("text", { x: x(n + 1), y: floor + 17 }, one.turn);
  const { luck, errors } = player.figures;
  const label = `Expected result through the game, with luck of ${luck} and errors of ${errors}.`;
  return h(
    "svg.chart",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
    ticks(least - margin, most + margin, 6).map((tick) => [
      line("grid", 38, level(tick), width - 8, level(tick)),
      h("text.side", { x: 33, y: level(tick) + 4 }, isShare ? `${tick}%` : tick),
    ]),
    line("mean", 38, y(start), width - 8, y(start)),
    h("text.side", { x: 30, y: floor + 17 }, "Turn"),
    decisions.map(turn),
    h("polygon.lost", { points: points([...actual, ...lucky.toReversed()]) }),
    h("polyline.luck", { points: points(lucky) }),
    h("polyline.actual", { points: points(actual) }),
    decisions.map(error),
  );
}

/** One figure for each game, the oldest first. */
export function trendChart({ title, values, labels }) {
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const y = scale(least, most > least ? most : least + 1, 76, 16);
  const width = Math.min(320 / values.length, 44);
  const isLabelled = (n) => values.length <= 10 || (values.length - n) % 2 === 1;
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
