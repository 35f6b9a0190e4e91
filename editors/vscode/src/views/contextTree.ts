// The side view: what the model sees for the cursor, by source, and what was left out.

import * as vscode from "vscode";
import type { Follower, Snapshot } from "../follower";
import { showNotice } from "../messages";
import type { StoredPin } from "../pins/pins";
import { open } from "../places";
import type { Candidate, Context, Item, PinOutcome } from "../protocol";
import { baseName, count, counted, fullName, lineNumbers, shortName, spanOf, usage, warningsOf } from "./labels";
import { showPreview } from "./preview";
import { createTree, fileIcon, folded, group, heading, paragraphs, warning, withReason } from "./rows";
import type { Row } from "./rows";

const SOURCE_ICONS: Record<string, string> = {
  cursor: "location",
  definition: "symbol-class",
  caller: "call-incoming",
  similar: "files",
  edit: "edit",
  open: "go-to-file",
  diagnostic: "warning",
  search: "search",
  map: "list-tree",
  project: "book",
  memory: "database",
  history: "history",
  tool: "tools",
};
const LOST = { state: "absent", reason: "its lines are no longer in the file" } as const;

export function showContextTree(follower: Follower): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  const view = createTree("caretd.context", () => topRows(follower.snapshot), changed.event);
  let drawn = "";
  const listener = follower.onDidChange((snapshot) => {
    const { context, place, pins, problem } = snapshot;
    const where = place && `${baseName(place.uri.path)}:${place.position.line + 1}`;
    view.message = heading(
      problem,
      ...warningsOf(snapshot).map(warning),
      context && `${where ?? ""} · ${usage(context)} · ${context.mode}${context.complete ? "" : " · incomplete"}`,
    );
    // Redrawing closes the tooltip that the user may be reading.
    const content = JSON.stringify([context?.items, context?.dropped, context?.droppedTotal, context?.pins, pins]);
    if (content !== drawn) changed.fire();
    drawn = content;
  });
  return vscode.Disposable.from(view, changed, listener);
}

function topRows({ context, pins }: Snapshot): Row[] {
  const items = context?.items ?? [];
  const sources = [...new Set([...Object.keys(SOURCE_ICONS), ...items.map((item) => item.source)])];
  const groups = sources.map((source) => {
    const kept = items.filter((item) => item.source === source).toSorted((a, b) => b.score - a.score);
    const tokens = kept.reduce((sum, item) => sum + item.tokens, 0);
    return group(source, SOURCE_ICONS[source] ?? "circle", `${count(tokens)} tokens`, kept.flatMap(candidateRows));
  });
  const outcomes = [...(context?.pins ?? [])];
  const pinned = pins.flatMap((pin) => pinRows(pin, pin.isLost ? LOST : outcomes.shift()));
  const dropped = context ? [droppedGroup(context)] : [];
  // The id lets VS Code remember a fold from one cursor to the next.
  return [group("pinned", "pinned", count(pins.length), pinned), ...groups, ...dropped].map((row) => ({
    ...row,
    id: row.label,
  }));
}

function droppedGroup({ dropped, droppedTotal }: Context): Row {
  const rows = dropped.flatMap(candidateRows);
  if (droppedTotal > dropped.length) {
    const command = { command: "caretd.listAllDropped", title: "Show All" };
    rows.push({ label: `Show ${count(droppedTotal - dropped.length)} more`, command });
  }
  return { ...group("dropped", "circle-slash", count(droppedTotal), rows), ...folded(rows) };
}

function candidateRows(candidate: Candidate | Item): Row[] {
  const { uri, tokens, reason } = candidate;
  // What stands in no file, such as a session's memory, can be read in the context's text, unless it was dropped.
  const show = "text" in candidate ? showPreview : () => showNotice(`Dropped from ${candidate.source}: ${reason}`);
  const row = {
    label: shortName(candidate),
    description: counted(tokens, "token"),
    hover: () => tooltip(candidate),
    ...(uri
      ? { ...fileIcon(uri), open: () => open(candidate) }
      : { iconPath: new vscode.ThemeIcon("note"), open: show }),
  };
  return withReason(row, reason);
}

function pinRows(pin: StoredPin, outcome?: PinOutcome): Row[] {
  const lines = pin.range && !pin.isLost ? `:${lineNumbers(spanOf(pin.range))}` : "";
  const uri = vscode.Uri.parse(pin.uri);
  const fate = outcome?.reason && `${outcome.state === "absent" ? "left out" : "shortened"}: ${outcome.reason}`;
  const flag = new vscode.ThemeIcon("warning", new vscode.ThemeColor("list.warningForeground"));
  const row = {
    label: baseName(uri.path) + lines,
    hover: () => paragraphs(vscode.workspace.asRelativePath(uri) + lines, fate),
    pin,
    contextValue: "pin",
    open: () => open(pin),
  };
  return fate ? withReason({ ...row, iconPath: flag }, fate) : [{ ...row, ...fileIcon(pin.uri) }];
}

function tooltip(candidate: Candidate | Item): vscode.MarkdownString {
  const { source, reason, tokens, score, path } = candidate;
  const text = paragraphs(
    fullName(candidate),
    reason,
    `${source} · ${count(tokens)} tokens · score ${score.toFixed(2)}`,
  );
  return "text" in candidate ? text.appendCodeblock(candidate.text, /\.(\w+)$/.exec(path ?? "")?.[1]) : text;
}
