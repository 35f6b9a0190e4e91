// The parts of docs/protocol.md that this client uses. Positions are LSP's, in UTF-16.

import type { Position, Range, TextDocumentIdentifier, TextEdit } from "vscode-languageclient";

export interface Diagnostic {
  range: Range;
  message: string;
  severity: number;
}

export interface Pin {
  uri: string;
  range?: Range;
}

export interface PinOutcome {
  state: "whole" | "shortened" | "absent";
  reason?: string;
}

export interface CursorParams {
  textDocument: TextDocumentIdentifier;
  position: Position;
  selection?: Range;
  diagnostics: Diagnostic[];
  pins: Pin[];
}

export interface ContextOptions {
  query?: string;
  mode?: string;
  budget?: number;
  encoding?: string;
  format?: string;
  excludeSources?: string[];
  sessionId?: string;
  deadlineMs?: number;
  droppedLimit?: number;
  trace?: boolean;
}

export interface Location {
  uri?: string;
  range?: Range;
  /** The place to open, inside `range`. */
  selectionRange?: Range;
  /** In a notebook, the same place inside its cell. */
  cell?: Omit<Location, "cell"> & { index: number };
}

export interface Candidate extends Location {
  source: string;
  reason: string;
  score: number;
  tokens: number;
  path?: string;
}

export interface Item extends Candidate {
  text: string;
  detail: "full" | "signature" | "name";
  /** The runs of lines in `text`: each one's first line, and the line after its last. */
  lines?: [number, number][];
  symbol?: string;
}

export interface Answer {
  text: string;
  tokens: number;
  complete: boolean;
  warnings: string[];
}

export interface Packed extends Answer {
  items: Item[];
}

export interface Context extends Packed {
  requestId: string;
  budget: number;
  encoding: string;
  mode: string;
  modeReason: string;
  dropped: Candidate[];
  droppedTotal: number;
  /** In the order of the request's. */
  pins: PinOutcome[];
}

export type Certainty = "exact" | "dispatch" | "possible";
export type Direction = "callers" | "callees" | "subtypes" | "supertypes";

export type Target = { textDocument: TextDocumentIdentifier; position: Position } | { name: string };

export interface Paging {
  limit: number;
  offset: number;
}

export interface CodeSymbol extends Location {
  name: string;
  qualifiedName: string;
  kind: string;
  path: string;
  uri: string;
  selectionRange: Range;
}

export interface Reached extends CodeSymbol {
  depth: number;
  certainty: Certainty;
}

export interface InFile extends Location {
  path: string;
  uri: string;
  range: Range;
}

export interface Reference extends InFile {
  certainty: Certainty;
  role: string;
  container?: string;
  why?: string;
}

export interface Mention extends InFile {
  kind: "code" | "string" | "comment" | "text";
}

export interface Listing extends Answer {
  targets: { name: string; qualifiedName: string }[];
  total: number;
  remarks: string[];
}

export interface Uses extends Listing {
  references: Reference[];
  mentions: Mention[];
  mentionTotal: number;
}

export interface Level extends Listing {
  symbols: Reached[];
}

export interface Problem extends InFile {
  code: string;
  message: string;
  cause?: CodeSymbol;
}

export interface Checked extends Answer {
  total: number;
  problems: Problem[];
  remarks: string[];
}

export interface RenamePlan extends Answer, Pick<Listing, "targets" | "remarks"> {
  edit: { changes: Record<string, TextEdit[]> };
  moves: { oldUri: string; newUri: string }[];
  review: (InFile & { why: string })[];
}

export interface Test extends Location {
  path: string;
  uri: string;
  name?: string;
  certainty: Certainty;
  via: "changed" | "call" | "request" | "message" | "fixture" | "users" | "file";
}

export interface Impact extends Answer {
  problems: Problem[];
  changed: (CodeSymbol & { change: "added" | "removed" | "signature" | "body" })[];
  affected: Reached[];
  mentions: Mention[];
  related: (Location & { path: string; uri: string; reason: string })[];
  tests: Test[];
  furtherTests: number;
  commands: string[];
  otherFiles: string[];
  unreadFiles: string[];
}

export interface Route extends InFile {
  method: string;
  pattern: string;
  name?: string;
  handler?: CodeSymbol;
}

export interface Routes extends Answer {
  total: number;
  routes: Route[];
  unfollowed: { path: string; line: number }[];
}

export interface Status {
  state: "indexing" | "ready";
  version: string;
  files: number;
  symbols: number;
  modes: string[];
  progress: { done: number; total: number };
  config: { state: string; error?: string };
}

export interface Requests {
  "caretd/context": { params: Partial<CursorParams> & ContextOptions; result: Context };
  "caretd/status": { params: object; result: Status };
  "caretd/search": {
    params: { query: string; limit?: number; budget?: number; trace?: boolean };
    result: Packed & { total: number };
  };
  "caretd/references": { params: Target & Paging; result: Uses };
  "caretd/hierarchy": { params: Target & Paging & { direction: Direction }; result: Level };
  "caretd/routes": { params: Paging; result: Routes };
  "caretd/check": { params: { folder: string; limit: number }; result: Checked };
  "caretd/rename": { params: Target & { newName: string; diff: boolean }; result: RenamePlan };
  "caretd/impact": { params: { folder?: string; depth?: number }; result: Impact };
  "caretd/symbol": { params: { name: string; budget?: number }; result: Packed };
  "caretd/repoMap": { params: { budget?: number; focus?: string[] }; result: Packed };
}
