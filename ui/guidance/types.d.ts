// The replies of the guidance routes, for the type checker. docs/reference/http.md describes them.

export interface Fitted {
  id: string;
  for?: string;
  fit: "whole" | "shortened" | "name-only" | "unlisted";
  shown?: string;
  why?: string;
}

export interface MenuNode extends Fitted {
  kind?: string;
  file: string;
  writable: boolean;
  tokens: number;
  bodyTokens: number;
  materials?: number;
  hasFencedExample?: boolean;
  hasSkeleton?: boolean;
}

export interface Problem {
  file?: string;
  line?: number;
  message: string;
  leftOut: boolean;
}

export interface Finding {
  check: string;
  id: string;
  other?: string;
  message: string;
}

export interface Menu {
  package: { path: string; id: string; cover?: string; format?: string };
  hosts: string[];
  menu: Record<Fitted["fit"] | "tokens" | "alwaysOnTokens", number> & {
    host?: string;
    note?: string;
    budget?: { unit: string; limit: number; reserved: number; wanted: number };
  };
  findings: Finding[];
  reader: string;
  coverage: { nodes: number; concrete: number; withoutFor: number };
  kinds: { name: string; purpose: string }[];
  nodes: MenuNode[];
  problems: Problem[];
}

// `places` is empty when the catalog was named, and so not looked for.
export interface Places {
  folder: string;
  empty: boolean;
  places: string[];
  example?: string;
}

export interface Ask {
  n: number;
  title: string;
  ask: string;
  expected: string[] | null;
  poison: string[];
  expectsNone?: boolean;
  holdout?: boolean;
}

export interface Suite {
  asks: Ask[];
  file?: string;
  found?: boolean;
}

export type Status = "answered" | "empty" | "unparsed" | "failed" | "skipped";

export interface Scores {
  consistency?: number;
  precision?: number;
  recall?: number;
  poisonRate?: number;
  match?: number;
  abstention?: number;
  top1?: number;
  top5?: number;
}

export interface Estimate {
  value: number;
  low: number;
  high: number;
  asks: number;
}

export interface Result extends Ask {
  index: number;
  match?: number;
  ranking?: string[];
  trials: string[][];
  replies: { status: Status; text?: string; error?: string; attempts?: number }[];
  unknownIds: string[];
  scores: Scores;
  rates: Record<string, number>;
  counts: Record<Status, number>;
}

export type Tally = { id: string; count: number }[];

export interface Setup {
  run?: number;
  name?: string;
  created?: string;
  host?: string;
  seed?: number;
  reworded: string[];
  model: string;
  modelId?: string;
  reader: string;
  asks: number;
  trials: number;
}

// `setup.run` is there when the request would resume that run.
export interface Cost {
  trials: number;
  resumed: number;
  estimatedTokens: number;
  steps?: number;
  setup: Setup;
}

export interface StoredRun extends Setup {
  finished: boolean;
  match?: Estimate;
}

export interface Summary extends Scores, Setup {
  intervals: Partial<Record<keyof Scores, Estimate>>;
  resumed?: number;
  counts: Record<Status, number>;
  unknownIds: Tally;
  errors: { message: string; count: number }[];
  usage: { promptTokens: number; completionTokens: number };
}

export interface ItemScore extends Fitted {
  tested: boolean;
  recall?: Estimate;
  precision?: Estimate;
  missed: number;
  wrong: number;
}

export interface Confusion {
  expected: string | null;
  picked: string | null;
  asks: number[];
}

export interface Order {
  thirds: { recall?: Estimate; picks: number | null }[];
  firstOverLast?: Estimate;
  p?: number;
  matters: boolean;
}

export type ScoreChange = Record<"before" | "after" | "change", Estimate>;

export interface Comparison {
  verdict: "better" | "worse" | "unclear" | "same" | "no-evidence";
  sentence: string;
  caveats: string[];
  before: Setup;
  after: Setup;
  unpaired: number;
  unscored: number;
  scores: Partial<Record<keyof Scores, ScoreChange>>;
  heldOut?: ScoreChange;
  changed: (Ask & { change: number; before: { picked: string }; after: { picked: string } })[];
  items: { id: string; before?: string; after?: string }[];
}

// An update that comes while it runs has only `results`, `coverage` and `summary`.
export interface Run {
  items: ItemScore[];
  confusions: Confusion[];
  order?: Order;
  comparison?: Comparison;
  silentAsks?: number;
  caveat?: string;
  warning?: string;
  results: Result[];
  coverage: { nodes: number; selectedEver: number; dead: string[] };
  summary: Summary;
}

// An event comes as the tape has it, so only `ts` and the event's own list are sure to be there.
export interface TapeEvent {
  ts: string;
  ask?: unknown;
  menu?: unknown[];
  ids?: unknown[];
  missed?: unknown;
}

export interface Session {
  gather: TapeEvent | null;
  pulls: TapeEvent[];
  run?: string;
  regather: boolean;
}

export interface FieldItem {
  id: string;
  inCatalog: boolean;
  shown: number;
  offMenu: boolean;
  nameOnly: number;
  used: number;
  manual: number;
  fieldRate: number | null;
  benchRate?: number | null;
  benchRecall?: Estimate;
}

export interface Turn {
  id: string;
  source: string;
  time: string;
  ask: string;
  menuSize: number;
  used: string[];
  manual: string[];
  outside: string[];
  ids: string[];
}

export interface Field {
  project?: string;
  sessions: number;
  asks: number;
  benchRun?: number;
  items: FieldItem[];
  turns: Turn[];
  skipped: { first: string; message: string; count: number }[];
}

// From transcripts, it has only `source`, `warning` and `field`.
export interface Tape {
  source: "tape" | "transcripts";
  warning?: string;
  field: Field;
  file: string;
  sessions: Session[];
  summary: { sessions: number; pulls: number; regathers: number; misses: number; pulled: Tally; missed: Tally };
  skipped: { line: number; message: string }[];
}
