// The replies of the guidance routes, for the type checker. docs/guidance.md describes them.

export interface MenuNode {
  id: string;
  kind?: string;
  for?: string;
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

export interface Menu {
  package: { path: string; id: string; cover?: string };
  reader: string;
  coverage: { nodes: number; concrete: number; withoutFor: number };
  kinds: { name: string; purpose: string }[];
  nodes: MenuNode[];
  problems: Problem[];
}

export interface Ask {
  n: number;
  title: string;
  ask: string;
  expected: string[] | null;
  poison: string[];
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
}

export interface Result extends Ask {
  index: number;
  trials: string[][];
  replies: { status: Status; text?: string; error?: string; attempts?: number }[];
  unknownIds: string[];
  scores: Scores;
  rates: Record<string, number>;
  counts: Record<Status, number>;
}

export type Tally = { id: string; count: number }[];

export interface Summary extends Scores {
  model: string;
  modelId?: string;
  reader: string;
  asks: number;
  trials: number;
  counts: Record<Status, number>;
  unknownIds: Tally;
  errors: { message: string; count: number }[];
  usage: { promptTokens: number; completionTokens: number };
}

export interface Run {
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

export interface Tape {
  file: string;
  sessions: Session[];
  summary: { sessions: number; pulls: number; regathers: number; misses: number; pulled: Tally; missed: Tally };
  skipped: { line: number; message: string }[];
}
