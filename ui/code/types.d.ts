// The replies that the code screen reads, and what each of its views provides.
import type { Child } from "../lib/dom.js";

export type Counted = { text: string; tokens: number };
export type Located = { path: string; package?: string };
export type Place = Located & { name: string; start_line: number; end_line: number };
export type CodeNode = Place & { qname: string; kind: string };
export type Edge = { kind: string; certain: boolean; detail: string; path: string; line: number };
export type Neighbour = { edge: Edge; node: CodeNode };
export type Neighbours = {
  node: CodeNode | null;
  incoming: Neighbour[];
  outgoing: Neighbour[];
  incoming_total: number;
  outgoing_total: number;
};
export type Passage = Place & {
  status: string;
  text: string;
  note?: string;
  error?: string;
  candidates?: Place[];
};

export type Item = Located & {
  label: string;
  kind: string;
  lines: [number, number];
  why: string;
  relative_score: number;
  included: boolean;
  covered: boolean;
  cut_by_budget: boolean;
  code: Counted;
  links: Counted;
  related?: (Located & { relation: string; certain: boolean; line: number; label: string })[];
  unlisted_callers?: number;
  /** Added by the page: all of its lines, since an excerpt may start inside a string or a comment. */
  whole?: Passage;
};
export type ChangedFile = { path: string; status: string; added: number; removed: number; notes?: string[] };
export type Pack = {
  match: string;
  advice: string;
  pack: Counted;
  uses: Counted;
  items: Item[];
  files?: ChangedFile[];
  /** Of a review: its advice without the hints, which name flags. */
  notes?: string[];
  unlisted_callers?: number;
};

export type Question = {
  text: string;
  budget: number;
  /** The page chose the view, and may choose another if this one finds nothing. */
  isGuess: boolean;
  /** A line to mark. */
  line: number;
  /** The one file to review, or "". */
  path: string;
  /** Posts to a route, about the chosen repository. */
  post: (path: string, body: object) => Promise<any>;
};

export type View<Reply = any> = {
  title: string;
  /** How the screen names it, as in "Taken as a name". */
  noun: string;
  command: string;
  budget: number;
  placeholder: string;
  takesNothing?: boolean;
  /** Gives the view to try in its place, with any names that were nearly typed; or the reply and the text that an agent would get. */
  load: (
    question: Question,
  ) => Promise<{ instead: string; nearest?: Place[] } | { reply: Reply; cost: Counted | undefined }>;
  draw: (reply: Reply) => (Child | Child[])[];
};
