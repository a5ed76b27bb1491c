// What the table looks like: the card or the hands, and the panels round them.

import { goalMenu, oddsPanel } from "./advice.js";
import { button, gameMenu, menu, panel, toggle } from "./controls.js";
import { askName, askPoints, showLink } from "./dialogs.js";
import { smallDice } from "./dice.js";
import { dock } from "./dock.js";
import { h } from "./dom.js";
import { isBegun } from "./facts.js";
import { saveRecord } from "./files.js";
import { hands, seatPanel } from "./hands.js";
import { MOST_PLAYERS } from "./house.js";
import { linkOf, rulesLink } from "./links.js";
import { sheet } from "./sheet.js";
import { heldOf } from "./turn.js";
import { _ } from "./words.js";

/** @param {Now} now @param {Controls} act */
export function tableView(now, act) {
  const { catalog, game, entry, table, isLink } = now;
  const banner = h(
    "div.warning",
    h("p", _("This is a link, not one of your games.")),
    button(_("Keep it"), act.keep),
  );
  const tools = h(
    "div.tools",
    gameMenu(catalog.games, game, act.again),
    h("a.button", { href: "#new" }, _("New game")),
  );
  const rules = h(
    "details.panel",
    h("summary", _("Rules of {game}", { game: game.name })),
    (table?.rules ?? game.rules).map((line) => h("p", line)),
    game.data && h("a.button", { href: rulesLink(game.data) }, _("Change these rules")),
  );
  return h(
    "div.table",
    { key: entry.id },
    h(
      "div.scroller",
      h(
        "div.column.head",
        isLink && banner,
        tools,
        game.boxes && goalMenu(now, act),
        table && firstSeatMenu(now, table, act),
      ),
      h("div.column.card", table ? board(now, table, act) : blankCard(game)),
      h(
        "div.column.rest",
        game.boxes && table && latestTurns(game, table),
        game.boxes && table?.position && oddsPanel(now, table, act),
        table && thisGame(now, table, act),
        rules,
      ),
    ),
    dock(now, act),
  );
}

/** @param {Now} now @param {Table} table @param {Controls} act */
function firstSeatMenu({ entry }, { players }, act) {
  if (!entry.state.record || players.length < 2 || isBegun(entry)) return null;
  /** @type {Choice<number>[]} */
  const names = players.map(({ name }, seat) => [seat, name]);
  const choose = (/** @type {number} */ seat) => act.tap({ type: "first", seat });
  return h("div.goal", menu(_("Who starts"), names, 0, choose));
}

/**
 * Holds the card's place until the engine has answered, so that nothing moves then.
 * @param {Game} game
 */
function blankCard(game) {
  if (!game.boxes) return null;
  const open = game.boxes.map(({ id }) => id);
  const card = { turn: 1, open, points: {}, upper: null, bonus: null, total: null };
  const drawn = sheet(game, [{ name: "…", card, isMover: true, edit() {}, rename() {} }]);
  return { ...drawn, props: { ...drawn.props, inert: true } };
}

/** @param {Now} now @param {Table} table @param {Controls} act */
function board(now, table, act) {
  const { game, entry } = now;
  if (game.boxes) return cards(now, table, act);
  return entry.state.position ? seatPanel(game, entry.state.position, act) : hands(now, table, act);
}

/** @param {Now} now @param {Table} table @param {Controls} act */
function cards({ game, entry, offers, advice }, table, act) {
  const waiting = entry.state.queue.flatMap(({ write }) => write ?? []);
  const seats = table.players.flatMap(({ name, card, turn }, seat) => {
    if (!card) return [];
    const isMover = seat === table.seat && Boolean(table.position);
    /** @param {Row} box */
    function edit(box) {
      const offered = isMover ? offers?.[box.id]?.points : undefined;
      const rerolls = isMover && table.needs_rolls ? table.rerolls : undefined;
      /** @param {number | null} points @param {number} [left] */
      const write = (points, left) =>
        act.tap({ type: "write", write: { seat, box: box.id, points, left }, offered });
      if (card) askPoints({ name, card }, box, write, { offered, rerolls });
    }
    const rename = () =>
      askName(_("Name"), name, (name) => act.tap({ type: "rename", seat, name }));
    return {
      ...{ name, card, isMover, edit },
      isWinner: table.winners?.includes(seat),
      offers: isMover ? offers : undefined,
      best: advice?.moves[0].action === "score" ? advice.moves[0].box : undefined,
      last: turn.at(-1)?.move.box,
      waiting: waiting.filter((one) => one.seat === seat),
      score: (/** @type {string} */ move) => act.tap({ type: "finish", move }),
      rename: entry.state.record ? rename : undefined,
    };
  });
  return sheet(game, seats);
}

/** @param {Game} game @param {Table} table */
function latestTurns(game, table) {
  /** @param {Player["turn"][number]} step */
  const line = ({ dice, words, move }) =>
    h("li", dice.length > 0 && smallDice(game, dice, heldOf(dice, move.dice)), h("span", words));
  const turns = table.players
    .filter((player) => player.turn[0]?.dice.length)
    .map(({ name, turn }) => h("div.turn", h("h3", name), h("ol", turn.map(line))));
  const remark = table.remark && h("p.note", table.remark);
  return turns.length > 0 && panel(_("Latest turns"), turns, remark);
}

/** @param {Now} now @param {Table} table @param {Controls} act */
function thisGame(now, table, act) {
  const { game, entry, isListed, isFresh } = now;
  const { record, position } = entry.state;
  /** @param {Partial<Help>} part */
  const setHelp = (part) => act.tap({ type: "help", part });
  /** @param {string[]} vs */
  const setOpponents = (vs) => act.tap({ type: "position", part: { vs } });
  const note = _("Play goes on from these cards as a new game. The turns so far stay in this one.");
  const addPlayer = () => askName(_("New player"), "", act.addPlayer, note);
  const hasRoom = game.boxes && table.players.length < MOST_PLAYERS;
  const forMatch = record && [
    hasRoom && !table.result && button(_("Add a player"), addPlayer, { off: !isFresh }),
    button(_("Save record"), () => saveRecord(record)),
    isListed && h("a.button", { href: `#review/${entry.id}` }, _("Review")),
  ];
  const forPosition = position && [
    hasRoom && button(_("Add an opponent"), () => setOpponents([...position.vs, ""])),
    position.vs.length > 0 &&
      button(_("Remove the last"), () => setOpponents(position.vs.slice(0, -1))),
  ];
  return panel(
    record ? _("This game") : _("This position"),
    toggle(_("Advice on every roll"), entry.help.always, (always) => setHelp({ always })),
    record && toggle(_("Coach after every move"), entry.help.coach, (coach) => setHelp({ coach })),
    h(
      "div.actions",
      forMatch,
      forPosition,
      table.position && button(_("Link"), () => showLink(linkOf(now))),
    ),
  );
}
