// The shapes that the page's scripts share, for `tsc --checkJs`. They are not part of the page.

// ---- Drawing

type Props = Record<string, unknown>;
type Drawn = { tag: string; props: Props; children: Child[] };
type Child = Drawn | string | number | false | null | undefined | Child[];
type Choice<Value> = [value: Value, label: string];

/** A module that the address can name. */
type View = {
  open(catalog: Catalog, id: string, keys: URLSearchParams): void;
  draw(): Child;
  /** Whether this key of the keyboard means something here. */
  key?(name: string): boolean;
  /** Another tab may have changed the storage. */
  hear?(): void;
  /** The engine may now know more: a table was built. */
  renew?(): void;
};

// ---- What the engine answers: see `rollwise_cli/views`

type Dice = number[];
/** The keys of a rule file. */
type Rules = Keys;
type Keys = Record<string, unknown>;
type Catalog = { default: string; games: Game[] };
type Row = { id: string; name: string; holds: number[]; face?: number | null; words?: string };

type Game = {
  id: string;
  name: string;
  dice: number;
  rolls: number;
  /** The rules in words, and as data. Classic poker dice has no data, and no boxes. */
  rules: string[];
  data: Rules | null;
  faces?: string[];
  boxes?: Row[];
  /** The boxes of one column, and the columns' names. `boxes` runs column by column. */
  rows?: Pick<Row, "id" | "name" | "face">[];
  columns?: string[];
  has_difference?: boolean;
  uppers?: number;
  bonus?: string | null;
  other_rows?: Row[];
  has_first_roll_scores?: boolean;
};

type House = {
  straights: string;
  wild: number | null;
  no_kickers: boolean;
  leader_sets_rolls: boolean;
  rolls: number;
  in_the_open: boolean;
};

type Position = House & {
  card: string;
  vs: string[];
  beat: Dice | null;
  facing: Dice | null;
  tied: number;
  after: number;
  took: number;
};

type Card = {
  turn: number;
  open: string[];
  points: Record<string, number>;
  upper: number | null;
  bonus: number | null;
  total: number | null;
  /** In a game with columns or a difference. */
  columns?: ColumnSums[];
  announced?: string | null;
};

type ColumnSums = { upper: number; upper_bonus: number; difference: number | null; total: number };

type Move = { action: string; box?: string; dice?: Dice; bonus_roll?: boolean };

type Player = {
  name: string;
  bot?: string | null;
  /** The last turn that this player ended. */
  turn: { dice: Dice; move: Move; words: string }[];
  card?: Card;
  hand?: { dice: Dice; name: string; stands: boolean };
};

type Refusal = {
  error: string;
  code?: string;
  line?: number | null;
  build?: { goal: string; up_to: number | null } | null;
};

/** The library's match, as it stands. */
type Table = {
  game: string;
  players: Player[];
  seat: number;
  /** What the mover knows. There is none while nobody can move. */
  position?: Partial<Position>;
  rerolls?: number;
  bonus_rolls?: number;
  needs_rolls?: boolean;
  shows_first?: boolean;
  /** Dice that were rolled on the screen. */
  thrown?: { dice: Dice; kept: Dice; left: number; number: number };
  own_dice?: boolean;
  house?: House | null;
  rules?: string[] | null;
  can_undo?: boolean;
  result?: string;
  winners?: number[];
  note?: string;
  remark?: string;
  setback?: Refusal;
  coach?: { words: string; good: boolean; reasons?: string[] };
};

type Offers = Record<string, { points: number; bonus: number; missed: boolean }>;
type Ranked = Move & { loss: number; cells: string[]; sentence: string };

type Advice = {
  header: string[];
  moves: Ranked[];
  worth: string;
  /** The conclusion, and then the figures behind it. */
  reasons: string[];
  details: string[];
  remarks: string[];
  setback?: Refusal | null;
};

type Scores = {
  mean: number;
  distribution: Record<string, number>;
  percentiles: Record<number, number>;
  upper_bonus?: number;
  exact?: boolean;
};

type Odds = {
  to_come: boolean;
  /** A game with columns has only the mean. */
  scores: Scores | Pick<Scores, "mean" | "exact">;
  chance?: { label: string; value: number; margin?: number; shares?: number[] | null } | null;
  setback?: Refusal | null;
};

type Point = { turn: number; loss: number; best: { value: number }; played: { value: number } };

/** Only one with a loss has more than a `Point`. */
type Decision = Point & {
  best: Move;
  dice: Dice;
  rolls_left: number;
  kind: string | null;
  player: string;
  played_words: string;
  best_words: string;
  cost: string;
  verdict: string;
  reasons?: string[];
  sheet: Card | null;
  position: LinkKeys;
};

type Reviewed = {
  name: string;
  bot: string | null;
  start: number;
  score: number;
  first_turn: number;
  luck_by_turn: number[];
  grade: string | null;
  summary: string;
  figures: { start: string; luck: string; errors: string; score: string };
  decisions: Decision[];
};

type Review = { title: string; finished: boolean; game: string; players: Reviewed[] };
type TrendChart = { title: string; values: number[]; labels: string[] };

type Trend = {
  name: string;
  summary: string;
  charts: TrendChart[];
  weaknesses: { name: string; cost: string; example: string | null }[];
};

type Problem = {
  key: string;
  problem: { dice: Dice; rolls_left: number; source: "new" | "game" | "again" };
  card_words: string;
  sheet: Card;
  scores: Offers;
  fault: string | null;
};

type Grade = { good: boolean; words: string; advice: Advice; history: object | null };

type CheatSheet = {
  title: string;
  promise: string;
  keep_title: string;
  rules: [words: string, example: { roll: Dice; keep: Dice } | null][];
  keep_notes: string[];
  box_title: string;
  lists: [note: string, lines: string[]][];
  pars: [header: string[], rows: string[][]] | null;
  box_notes: string[];
  worst: string[];
};

/** The answer of each route. */
type Answers = {
  games: Catalog;
  game: Game;
  rules: { game: Game; file: string; doubts: string[] };
  cheatsheet: CheatSheet;
  start: { record: string };
  table: Table & { record?: string; source?: Position; turn?: Partial<Turn> | null };
  score: { scores: Offers; announce: string[] };
  advise: Advice;
  odds: Odds;
  review: Review;
  trend: { players: Trend[] };
  problem: Problem;
  grade: Grade;
  build: object;
};

type Route = keyof Answers;
/** It is empty until there is news. `failure` says why the engine gave no answer at all. */
type Known<Answer> = { answer?: Answer; refusal?: Refusal; failure?: string };
/** A table that is not on this device, for these games. */
type Download = { games: string[]; size: number; start: () => void };
type EngineStatus = {
  status: string | null;
  share: number | null;
  offline: string[];
  offers: Download[];
  arrivals: number;
};

// ---- What the page stores: see `entries.js` and `turn.js`

type Turn = {
  dice: Dice;
  held: boolean[] | null;
  left: number | null;
  rolls: { dice: Dice; keep: Dice | null }[];
  asked: boolean;
  spent?: number;
  announced?: string | null;
};

type Write = { seat: number; box: string; points: number | null; left?: number; spent?: number };
type Seating = { players: string[]; bots: (string | null)[]; own_dice: boolean; house: object };
/** An action for the engine: the keys of a request to `table`, or `start`. */
type Queued = { write?: Write; had_dice?: boolean; start?: Seating; [key: string]: unknown };
type Round = { record: string; winners: string[] };

type Progress = {
  game: string;
  record?: string;
  position?: Position;
  text?: string;
  rounds?: Round[];
  turn: Turn;
  queue: Queued[];
};

type Help = { always: boolean; coach: boolean; goal: string; target: number | null };
type Difference = [start: number, end: number, middle: string];

type Entry = {
  version: number;
  id: string;
  created: number;
  changed: number;
  rules?: Rules | null;
  state: Progress;
  help: Help;
  past: Difference[];
  seen?: { table: Table };
  reviewed?: { game: string; finished: boolean; people: string[] } | null;
};

/** What is stored under a game's key, but must be left as it is. */
type Unread = { id: string; isNewer: boolean; state?: undefined; changed?: undefined };

type LinkKeys = Partial<Position> & {
  game: string;
  /** For a game that is not on offer. */
  rules?: Rules | null;
  dice?: Dice;
  hold?: Dice | null;
  left?: number | null;
  spent?: number;
  announced?: string | null;
  goal?: string;
  target?: number | null;
};

// ---- A game that is open: see `play.js`

type State = {
  entry: Entry;
  game?: Game;
  /** The fingerprint of the record or position that the engine last answered about. */
  told?: string;
  /** Why the engine cannot read it. */
  refusal?: Refusal;
};

type Tap =
  | { type: "die"; pips: number; advised: boolean[] | null }
  | { type: "erase" }
  | { type: "hold"; held: boolean[] }
  | { type: "name-roll"; left: number }
  | { type: "next-roll"; advised: boolean[] | null }
  | { type: "bonus-roll"; advised: boolean[] | null }
  | { type: "announce"; box: string }
  | { type: "ask" }
  | { type: "roll"; advised: boolean[] | null }
  | { type: "show" }
  | { type: "finish"; move: string }
  | { type: "write"; write: Write; offered?: number }
  | { type: "hand"; seat: number; dice: Dice }
  | { type: "rename"; seat: number; name: string }
  | { type: "first"; seat: number }
  | { type: "next-round" }
  | { type: "position"; part: Partial<Position> }
  | { type: "help"; part: Partial<Help> }
  | { type: "undo" };

type News =
  | { type: "game"; answer: Answers["game"] }
  | { type: "start"; answer: Answers["start"] }
  | { type: "table"; answer: Answers["table"] }
  | { type: "refused"; refusal: Refusal };

type Action = Tap | News;
type Shown = { details: boolean; allMoves: boolean; odds: boolean };
type Now = ReturnType<typeof import("./static/situation.js").situation>;

/** What a control at the table can do. */
type Controls = {
  tap(action: Tap): void;
  show(part: Partial<Shown>): void;
  /** Puts a link in the list of games. */
  keep(): void;
  /** Another game for the same players. */
  again(game: string): void;
  addPlayer(name: string): void;
};
