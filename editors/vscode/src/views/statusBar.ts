// The status bar item: state, mode and tokens.

import * as vscode from "vscode";
import type { Follower, Snapshot } from "../follower";
import { withoutIcons } from "../messages";
import type { Server, ServerState } from "../server";
import { count, counted, shortened, usage, warningsOf } from "./labels";

const MAX_ERROR_LENGTH = 50;

export function showStatusBar(server: Server, follower: Follower): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right, 100);
  item.name = "caretd";
  const draw = (snapshot: Snapshot) => {
    item.text = summary(server.state, snapshot);
    item.tooltip = details(snapshot);
    item.backgroundColor = snapshot.failed ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    item.command = server.state === "missing" || server.state === "stopped" ? "caretd.restart" : "caretd.context.focus";
    if (server.state === "no folder") item.hide();
    else item.show();
  };
  draw(follower.snapshot);
  return vscode.Disposable.from(item, follower.onDidChange(draw));
}

function summary(state: ServerState, { status, context, problem, failed }: Snapshot): string {
  if (state === "missing") return "$(warning) caretd: not installed";
  if (state === "stopped") return "$(warning) caretd: stopped";
  if (failed) return `$(error) caretd: ${withoutIcons(shortened(problem ?? "", MAX_ERROR_LENGTH))}`;
  if (!status) return "$(sync~spin) caretd: starting";
  const figures = context ? ` · ${withoutIcons(context.mode)} · ${usage(context)}` : "";
  if (status.state === "indexing") {
    const { done, total } = status.progress;
    return `$(sync~spin) caretd: indexing${total ? ` ${count(done)} / ${count(total)}` : ""}${figures}`;
  }
  const warnings = warningsOf({ status, context }).length;
  return warnings ? `$(warning) caretd: ${counted(warnings, "warning")}${figures}` : `$(check) caretd: ready${figures}`;
}

function details({ status, context, problem }: Snapshot): string {
  return [
    problem,
    ...warningsOf({ status, context }),
    context && `Mode ${context.mode}: ${context.modeReason}`,
    context && `${context.items.length} items kept, ${context.droppedTotal} dropped; tokens in ${context.encoding}`,
    status && `caretd ${status.version}: ${count(status.files)} files, ${count(status.symbols)} symbols`,
  ]
    .filter(Boolean)
    .join("\n");
}
