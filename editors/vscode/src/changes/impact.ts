// What has changed since the last commit, what depends on it, and the tests to run.

import * as vscode from "vscode";
import { caveats, CERTAINTIES, lineRow, mentionRows, symbolRow, withCertainty } from "../navigation/findings";
import { fileAt, lineLabel, open } from "../places";
import type { Impact, Reached, Test } from "../protocol";
import type { Server } from "../server";
import type { Tracker } from "../tracking/tracker";
import { baseName, count, counted } from "../views/labels";
import type { Results, ResultsTree } from "../views/resultsTree";
import { action, byReason, fileIcon, folded, group, grouped, heading, paragraphs, type Row } from "../views/rows";
import { offerTests } from "./tests";

const USUAL_DEPTH = 2;
// Of problems. More would push the affected code out of sight.
const MAX_UNFOLDED_ROWS = 6;

const VIAS: Record<Test["via"], string> = {
  changed: "changed",
  call: "uses what has changed",
  request: "reaches it by a request",
  message: "quotes a changed message",
  fixture: "reaches it through a fixture",
  users: "reaches it through other code",
  file: "only depends on an affected file",
};

export function showImpact(
  server: Server,
  view: ResultsTree,
  folder: vscode.WorkspaceFolder,
  depth = USUAL_DEPTH,
): Promise<void> {
  return view.show(async (tracker): Promise<Results> => {
    const impact = await tracker.follow(
      () => server.request("caretd/impact", { folder: folder.uri.toString(), depth }),
      ({ problems, affected, changed, mentions, related, tests }) => [
        ...[problems, affected, mentions, related, tests].flat(),
        // A removed symbol's line is that of the committed file.
        ...changed.filter((symbol) => symbol.change !== "removed"),
      ],
    );
    const changes = impact.changed.length + impact.otherFiles.length + impact.unreadFiles.length;
    if (!changes) return { title: "Impact", message: heading(impact.text.trim(), ...caveats(impact)), rows: () => [] };
    const where = vscode.workspace.workspaceFolders?.[1] ? ` in ${folder.name}` : "";
    const summary = `${counted(changes, "change")}${where} since the last commit`;
    const reach = `${counted(impact.affected.length, "user")}, up to ${counted(depth, "step")} away`;
    const further = action("Look one step further", "unfold", () => showImpact(server, view, folder, depth + 1));
    const more = impact.affected.some((symbol) => symbol.depth === depth) ? [further] : [];
    return {
      title: "Impact",
      message: heading(summary, reach, ...caveats(impact)),
      rows: () => groupsOf(tracker, impact, changes, more),
    };
  });
}

/** What needs work comes first. */
function groupsOf(tracker: Tracker, impact: Impact, changes: number, more: Row[]): Row[] {
  const { problems, affected, mentions, related, furtherTests } = impact;
  const byFile = [...grouped(impact.tests, (test) => test.path).values()];
  const run = impact.commands.length ? [action("Run these tests…", "play", () => offerTests(impact))] : [];
  const tests = byReason(
    byFile,
    ([test]) => VIAS[test.via],
    (inFile) => testFileRow(tracker, inFile),
  );
  const problemRows = byReason(
    problems,
    (problem) => problem.message,
    (problem) => lineRow(tracker, problem, problem.message),
  );
  const relatedRows = byReason(
    related,
    (place) => place.reason,
    (place) => lineRow(tracker, place, place.reason),
  );
  const changedRows = [
    ...impact.changed.map((symbol) => changedRow(tracker, symbol)),
    ...impact.otherFiles.map((path) => pathRow(path, "outside any symbol")),
    ...impact.unreadFiles.map((path) => pathRow(path, "not read")),
  ];
  const others = furtherTests ? `, and ${count(furtherTests)} more may be reached` : "";
  return [
    {
      ...group("problems", "error", count(problems.length), problemRows),
      ...(problemRows.length > MAX_UNFOLDED_ROWS ? folded(problemRows) : {}),
    },
    group("affected", "references", count(affected.length), [...affected.map((s) => affectedRow(tracker, s)), ...more]),
    group("mentions", "quote", count(mentions.length), mentionRows(tracker, mentions)),
    group("may have to change", "link", count(related.length), relatedRows),
    group("tests", "beaker", counted(byFile.length, "file") + others, [...run, ...tests]),
    group("changed", "diff", count(changes), changedRows),
  ];
}

function changedRow(tracker: Tracker, symbol: Impact["changed"][number]): Row {
  const row = symbolRow(tracker, symbol, symbol.change);
  if (symbol.change !== "removed") return row;
  return { ...row, description: `removed · ${baseName(symbol.path)}`, open: () => open({ uri: symbol.uri }) };
}

function affectedRow(tracker: Tracker, symbol: Reached): Row {
  const { certainty, depth } = symbol;
  const note = depth > 1 ? `${certainty}, ${depth} steps away` : certainty;
  return withCertainty(symbolRow(tracker, symbol, note, CERTAINTIES[certainty].meaning), certainty);
}

function pathRow(path: string, description: string): Row {
  const file = fileAt(path);
  return { label: baseName(path), description, tooltip: path, open: () => open(file), ...fileIcon(file.uri) };
}

function testFileRow(tracker: Tracker, tests: [Test, ...Test[]]): Row {
  const [[first], named] = [tests, tests.filter((test) => test.name)];
  const row = {
    label: baseName(first.path),
    description: `${first.certainty} · ${named.length ? counted(named.length, "test") : "the whole file"}`,
    hover: () => paragraphs(first.path, CERTAINTIES[first.certainty].meaning),
    open: () => tracker.open(first),
    ...fileIcon(first.uri),
    ...(named.length ? folded(named.map((test) => testRow(tracker, test))) : {}),
  };
  return withCertainty(row, first.certainty);
}

function testRow(tracker: Tracker, test: Test): Row {
  const { name = "", path, certainty, via } = test;
  const row = {
    label: name,
    description: certainty,
    iconPath: new vscode.ThemeIcon("beaker"),
    hover: () => paragraphs(name, path + lineLabel(test), VIAS[via], CERTAINTIES[certainty].meaning),
    open: () => tracker.open(test),
  };
  return withCertainty(row, certainty);
}
