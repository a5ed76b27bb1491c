// What the table looks like: the card or the hands, and the panels round them.

import { goalMenu, oddsPanel } from "./advice.js";
import { button, gameMenu, panel, rulesOf, toggle } from "./controls.js";
import { askName, askPoints, showLink } from "./dialogs.js";
import { heldOf, smallDice } from "./dice.js";
import { dock } from "./dock.js";
import { h } from "./dom.js";
import { saveRecord } from "./files.js";
import { hands, seatPanel } from "./hands.js";
import { sheet } from "./sheet.js";

const MOST_PLAYERS = 10;

export function tableView(now, act) {
  const { catalog, game, entry, table, isLink } = now;
  const banner = h(
    "div.warning",
    h("p", "This is a link, not one of your games."),
    button("Keep it", act.keep),
  );
  const tools = h(
    "div.tools",
    gameMenu(catalog.games, game.id, act.again),
    h("a.button", { href: "#new" }, "New game"),
  );
  const poker = () => (entry.state.position ? seatPanel(now, act) : hands(now, act));
  return h(
    "div.table",
    { key: entry.id },
    h(
      "div.scroller",
      h("div.column.head", isLink && banner, tools, game.boxes && goalMenu(now, act)),
      h("div.column.card", table && (game.boxes ? card(now, act) : poker())),
      h(
        "div.column.rest",
        game.boxes && table && latestTurns(now),
        game.boxes && table?.position && oddsPanel(now, act),
        table && thisGame(now, act),
        rulesOf(game.name, table?.rules ?? game.rules),
      ),
    ),
    dock(now, act),
  );
}

function card({ game, entry, table, dice, scores, advice }, act) {
  const waiting = entry.state.queue.map((action) => action.write).filter(Boolean);
  const column = (player, seat) => {
    const isMover = seat === table.seat && Boolean(table.position);
    const offers = isMover ? scores : undefined;
    const edit = (box) =>
      askPoints(player, box, (points, left) => act.write({ seat, box: box.id, points, left }), {
        rerolls: isMover && table.needs_rolls && !dice.length ? table.rerolls : 0,
        offer: offers?.[box.id],
        take: () => act.finish(box.id),
      });
    return {
      ...player,
      isMover,
      isWinner: table.winners?.includes(seat),
      offers,
      best: advice?.moves[0].box,
      last: player.turn.at(-1)?.move.box,
      waiting: waiting.filter((one) => one.seat === seat),
      score: act.finish,
      edit,
      rename:
        entry.state.record &&
        (() => askName("Name", player.name, (name) => act.send({ rename: { seat, name } }))),
    };
  };
  return sheet(game, table.players.map(column));
}

function latestTurns({ game, table }) {
  const step = ({ dice, words, move }) =>
    h("li", dice.length > 0 && smallDice(game, dice, heldOf(dice, move.dice)), h("span", words));
  const turns = table.players
    .filter((player) => player.turn[0]?.dice.length)
    .map(({ name, turn }) => h("div.turn", h("h3", name), h("ol", turn.map(step))));
  return (
    turns.length > 0 && panel("Latest turns", turns, table.remark && h("p.note", table.remark))
  );
}

function thisGame({ game, entry, table, isListed }, act) {
  const { help, state } = entry;
  const note = "Play goes on from these cards as a new game. The turns so far stay in this one.";
  const addPlayer = () => askName("New player", "", act.addPlayer, note);
  const canAdd = state.record && game.boxes && !table.result && table.players.length < MOST_PLAYERS;
  const vs = state.position?.vs;
  return panel(
    state.record ? "This game" : "This position",
    toggle("Advice on every roll", help.always, (always) => act.setHelp({ always })),
    state.record && toggle("Coach after every move", help.coach, (coach) => act.setHelp({ coach })),
    h(
      "div.actions",
      canAdd && button("Add a player", addPlayer),
      game.boxes &&
        vs?.length < MOST_PLAYERS - 1 &&
        button("Add an opponent", () => act.setPosition({ vs: [...vs, ""] })),
      vs?.length > 0 && button("Remove the last", () => act.setPosition({ vs: vs.slice(0, -1) })),
      table.position && button("Link", () => showLink(act.link())),
      state.record && button("Save record", () => saveRecord(state.record)),
      state.record && isListed && h("a.button", { href: `#review/${entry.id}` }, "Review"),
    ),
  );
}
