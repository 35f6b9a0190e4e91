// What the lists of references, relatives and affected code have in common.

import * as vscode from "vscode";
import { documentOf, lineLabel, rangeOf, type ShownPlace } from "../places";
import type { Answer, Certainty, CodeSymbol, Listing, Mention, Paging, Target } from "../protocol";
import { wirePosition } from "../ranges";
import type { Place } from "../requester";
import type { Tracker } from "../tracking/tracker";
import { baseName, shortened } from "../views/labels";
import { byReason, fileIcon, paragraphs, type Row, warning } from "../views/rows";

const PAGE = 10_000;
const MAX_LINE_LENGTH = 200;
const LOST = "changed since";

export const CERTAINTIES: Record<Certainty, { icon: string; meaning: string }> = {
  exact: { icon: "pass", meaning: "Exact: it resolves to this symbol." },
  dispatch: { icon: "type-hierarchy", meaning: "Dispatch: it goes through an override or an interface." },
  possible: { icon: "question", meaning: "Possible: caretd could not tell, so check it." },
};
const MENTIONS: Record<Mention["kind"], string> = {
  code: "in code that is not resolved",
  string: "in a string",
  text: "in a template, settings or a document",
  comment: "in a comment",
};
// Not an object, which has a `constructor` of its own.
const KIND_ICONS = new Map([
  ["alias", "symbol-interface"],
  ["extension", "symbol-class"],
  ["heading", "symbol-text"],
  ["local", "symbol-variable"],
]);

export type FilePlace = ShownPlace & { path: string; uri: string };

export function targetAt({ uri, position }: Place): Target {
  return { textDocument: { uri: uri.toString() }, position: wirePosition(position) };
}

/** A place's target as it stands now. Undefined when its code is gone. */
export async function targetOf(tracker: Tracker, place: ShownPlace): Promise<Target | undefined> {
  await tracker.catchUp(place);
  const [uri, range] = [documentOf(place), rangeOf(place)];
  return uri && range && !place.isLost ? { textDocument: { uri: uri.toString() }, position: range.start } : undefined;
}

export async function allPages<Page extends { total: number; mentionTotal?: number }>(
  ask: (paging: Paging) => Promise<Page>,
): Promise<[Page, ...Page[]]> {
  const pages: [Page, ...Page[]] = [await ask({ offset: 0, limit: PAGE })];
  const total = Math.max(pages[0].total, pages[0].mentionTotal ?? 0);
  for (let offset = PAGE; offset < total; offset += PAGE) pages.push(await ask({ offset, limit: PAGE }));
  return pages;
}

export function namesOf({ targets }: Pick<Listing, "targets">): string {
  return [...new Set(targets.map((target) => target.qualifiedName))].join(", ");
}

/** All that the answer says of its own gaps. */
export function caveats({ complete, warnings, remarks = [] }: Answer & { remarks?: string[] }): string[] {
  const isSaid = complete || warnings.some((text) => text.includes("incomplete"));
  const gaps = isSaid ? warnings : [...warnings, "This may be incomplete."];
  return [...remarks, ...[...new Set(gaps)].map(warning)];
}

/** `note` comes first in the row, where a narrow view does not cut it off. */
export function symbolRow(tracker: Tracker, symbol: CodeSymbol & ShownPlace, note: string, explanation?: string): Row {
  const { name, qualifiedName, kind, path, isLost } = symbol;
  const line = lineLabel(symbol);
  return {
    label: kind === "file" ? name : qualifiedName,
    description: `${isLost ? LOST : note} · ${baseName(path)}${line}`,
    iconPath: new vscode.ThemeIcon(KIND_ICONS.get(kind) ?? `symbol-${kind}`),
    hover: () => paragraphs(`${kind} ${qualifiedName}`, `${path}${line}`, explanation),
    open: () => tracker.open(symbol),
  };
}

/** A file and a line, with the code on it. */
export function lineRow(tracker: Tracker, place: FilePlace, ...explanations: (string | undefined)[]): Row {
  const code = shortened(place.lineText?.trim() ?? "", MAX_LINE_LENGTH);
  return {
    label: baseName(place.path) + lineLabel(place),
    description: place.isLost ? `${LOST} · ${code}` : code,
    hover: () => {
      const text = paragraphs(place.path + lineLabel(place), ...explanations);
      return code ? text.appendCodeblock(code) : text;
    },
    open: () => tracker.open(place),
    ...fileIcon(place.uri),
  };
}

export function mentionRows(tracker: Tracker, mentions: Mention[]): Row[] {
  return byReason(
    mentions,
    ({ kind }) => MENTIONS[kind],
    (mention) => lineRow(tracker, mention, `The name stands ${MENTIONS[mention.kind]}.`),
  );
}

/** A long name would push the word out of sight, so doubt also changes the icon. */
export function withCertainty(row: Row, certainty: Certainty): Row {
  return certainty === "exact" ? row : { ...row, iconPath: new vscode.ThemeIcon(CERTAINTIES[certainty].icon) };
}
