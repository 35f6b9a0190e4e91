// What the trees are made of.

import * as vscode from "vscode";
import { withoutLinks } from "../messages";
import type { StoredPin } from "../pins/pins";

// What fits in a side bar of the default width, two levels deep.
const ROW_CHARACTERS = 38;

export interface Row extends Readonly<vscode.TreeItem> {
  label: string;
  children?: Row[] | (() => Promise<Row[]>);
  /** Called when the pointer rests on the row. */
  hover?: () => vscode.MarkdownString;
  /** Called on a click. */
  open?: () => unknown;
  pin?: StoredPin;
}

/** A group with no rows is left out. */
export function createTree(id: string, top: () => Row[], changed: vscode.Event<void>): vscode.TreeView<Row> {
  return vscode.window.createTreeView<Row>(id, {
    treeDataProvider: {
      onDidChangeTreeData: changed,
      getTreeItem: (row) => {
        const command = row.open && { command: "caretd.openRow", title: "Open", arguments: [row] };
        return Object.assign(new vscode.TreeItem(row.label), { command }, row);
      },
      getChildren: (row) => {
        if (!row) return top().filter(({ children }) => !Array.isArray(children) || children.length);
        return typeof row.children === "function" ? row.children() : row.children;
      },
      resolveTreeItem: (item, { hover }) => Object.assign(item, { tooltip: hover?.() }),
    },
  });
}

/** The text above a tree. Unlike a row it wraps, but it is one paragraph, so each part ends a sentence. */
export function heading(...parts: (string | false | undefined)[]): string {
  return withoutLinks(parts.filter(Boolean).join(". ").replaceAll(".. ", ". "));
}

export function warning(text: string): string {
  return `⚠ ${text.charAt(0).toUpperCase()}${text.slice(1)}`;
}

export function group(label: string, icon: string, description: string, children: Row[]): Row {
  const collapsibleState = vscode.TreeItemCollapsibleState.Expanded;
  return { label, description, children, collapsibleState, iconPath: new vscode.ThemeIcon(icon) };
}

export function folded(children: Row["children"]): Partial<Row> {
  return { children, collapsibleState: vscode.TreeItemCollapsibleState.Collapsed };
}

/** A row that does something. */
export function action(label: string, icon: string, open: () => unknown): Row {
  return { label, open, iconPath: new vscode.ThemeIcon(icon, new vscode.ThemeColor("textLink.foreground")) };
}

/** A row cannot wrap, so a sentence takes several, in dim type. Each opens what the sentence is about. */
export function sentenceRows(sentence: string, open: Row["open"]): Row[] {
  const line = new RegExp(`\\S.{0,${ROW_CHARACTERS - 1}}(?=\\s|$)|\\S{${ROW_CHARACTERS}}`, "g");
  return [...sentence.matchAll(line)].map(([description]) => ({ label: "", description, tooltip: sentence, open }));
}

/** The row, and its reason under it. */
export function withReason(row: Row, reason: string): Row[] {
  const accessibilityInformation = { label: `${row.label}, ${reason}` };
  return [{ ...row, accessibilityInformation }, ...reason.split("; ").flatMap((part) => sentenceRows(part, row.open))];
}

/** Each reason once, above the rows that share it. */
export function byReason<T>(entries: T[], reasonOf: (entry: T) => string | undefined, rowOf: (entry: T) => Row): Row[] {
  return [...grouped(entries, reasonOf)].flatMap(([reason, alike]) => {
    const rows = alike.map(rowOf);
    return [...sentenceRows(reason ? `${reason}:` : "", rows[0]?.open), ...rows];
  });
}

export function grouped<T, Key>(entries: T[], keyOf: (entry: T) => Key): Map<Key, [T, ...T[]]> {
  const groups = new Map<Key, [T, ...T[]]>();
  for (const entry of entries) {
    const key = keyOf(entry);
    if (!groups.get(key)?.push(entry)) groups.set(key, [entry]);
  }
  return groups;
}

export function fileIcon(uri: string): Partial<Row> {
  return { resourceUri: vscode.Uri.parse(uri), iconPath: vscode.ThemeIcon.File };
}

/** Paragraphs of plain text. `appendText` would join their words with spaces that do not break. */
export function paragraphs(...texts: (string | undefined)[]): vscode.MarkdownString {
  const escaped = texts.map((text) => text?.replace(/\s+/g, " ").replace(/[!-/:-@[-`{-~]/g, "\\$&"));
  return new vscode.MarkdownString(escaped.filter(Boolean).join("\n\n"));
}
