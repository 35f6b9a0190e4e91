// A rename: its edits and the places to review are shown first, and applied at a click.

import * as vscode from "vscode";
import type { Range } from "vscode-languageclient";
import { readLines } from "../lines";
import { messageOf, withoutIcons, withoutLinks } from "../messages";
import { caveats, type FilePlace, lineRow, namesOf, targetOf } from "../navigation/findings";
import { rangeOf, type ShownPlace } from "../places";
import type { RenamePlan } from "../protocol";
import { editorRange, wireRange } from "../ranges";
import type { Place } from "../requester";
import type { Server } from "../server";
import type { Tracker } from "../tracking/tracker";
import { baseName, count, counted } from "../views/labels";
import type { Results, ResultsTree } from "../views/resultsTree";
import { action, byReason, group, grouped, heading, type Row, warning } from "../views/rows";

const SCHEME = "caretd-rename";
const NAME = /[\p{L}\p{N}_$]+/u;

type Name = ShownPlace & { uri: string; range: Range };
type Edit = FilePlace & { newText: string };

export class Renamer implements vscode.Disposable {
  /** The right side of the latest diff. Each has a URI of its own, since VS Code keeps what it has read. */
  private preview = { serial: 0, text: "" };
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: () => this.preview.text,
  });

  constructor(
    private readonly server: Server,
    private readonly view: ResultsTree,
  ) {}

  /** Asks for a name until one is taken. A refusal stands under the field. */
  async start(place: Place): Promise<void> {
    const document = await vscode.workspace.openTextDocument(place.uri);
    const word = document.getWordRangeAtPosition(place.position, NAME);
    if (!word) throw new Error("Put the cursor on the name that you want to change.");
    const field = vscode.window.createInputBox();
    [field.value, field.prompt] = [
      document.getText(word),
      "The new name. You will see the edits before they are made.",
    ];
    field.onDidChangeValue(() => (field.validationMessage = undefined));
    field.onDidHide(() => {
      field.dispose();
    });
    field.onDidAccept(async () => {
      const [newName, subject] = [field.value.trim(), { uri: place.uri.toString(), range: wireRange(word) }];
      field.busy = true;
      try {
        await this.view.show((tracker) => this.planned(tracker, subject, newName));
        field.hide();
      } catch (error) {
        field.validationMessage = withoutIcons(withoutLinks(messageOf(error).replace(/^\w+: /, "")));
        field.busy = false;
      }
    });
    field.show();
  }

  dispose(): void {
    this.provider.dispose();
  }

  private async planned(tracker: Tracker, at: Name, newName: string, note?: string): Promise<Results> {
    const { plan, edits, subject } = await this.ask(tracker, at, newName);
    const files = new Set(edits.map((edit) => edit.uri)).size;
    const summary = `${namesOf(plan)} becomes ${newName}: ${counted(edits.length, "edit")} in ${counted(files, "file")}`;
    const apply = action(`Apply ${counted(edits.length, "edit")}`, "check", async () => {
      if (!(await targetOf(tracker, subject))) throw new Error("The name has changed since. Start the rename again.");
      await Promise.all([...grouped(edits, (edit) => edit.uri).values()].map(([edit]) => tracker.catchUp(edit)));
      await this.view.show((next) => this.applied(next, subject, newName, edits));
    });
    const moves = plan.moves.map((move) => `${baseName(decodeURIComponent(move.oldUri))} is renamed too`);
    const message = edits.length ? heading(note, summary, ...moves) : plan.text.split("\n")[0];
    return {
      title: "Rename",
      message: heading(message, ...caveats(plan)),
      rows: () => [
        ...(edits.length ? [apply] : []),
        reviewGroup(tracker, plan),
        group("edits", "edit", count(edits.length), this.editRows(tracker, edits)),
      ],
    };
  }

  /** It plans again, and makes no edit that the user has not been shown. */
  private async applied(tracker: Tracker, at: Name, newName: string, shown: Edit[]): Promise<Results> {
    const { plan, edits } = await this.ask(tracker, at, newName);
    if (summaryOf(edits) !== summaryOf(shown)) {
      return this.planned(tracker, at, newName, warning("The code has changed, so look at the edits again"));
    }
    const change = new vscode.WorkspaceEdit();
    for (const [uri, inFile] of Object.entries(plan.edit.changes)) {
      for (const { range, newText } of inFile) change.replace(vscode.Uri.parse(uri), editorRange(range), newText);
    }
    for (const { oldUri, newUri } of plan.moves) change.renameFile(vscode.Uri.parse(oldUri), vscode.Uri.parse(newUri));
    if (!(await vscode.workspace.applyEdit(change, { isRefactoring: true }))) {
      throw new Error("VS Code did not make the edits.");
    }
    const left = plan.review.length ? `${counted(plan.review.length, "place")} to review` : "Nothing is left to review";
    const message = heading(`${namesOf(plan)} is now ${newName}`, left);
    return { title: "Renamed", message, rows: () => [reviewGroup(tracker, plan)] };
  }

  private ask(tracker: Tracker, at: Name, newName: string) {
    const subject = { uri: at.uri, range: rangeOf(at) ?? at.range };
    const target = { textDocument: { uri: subject.uri }, position: subject.range.start };
    return tracker.follow(
      async () => {
        const plan = await this.server.request("caretd/rename", { ...target, newName, diff: false });
        return { plan, edits: editsOf(plan), subject };
      },
      ({ plan, edits }) => [subject, ...edits, ...plan.review],
    );
  }

  /** One for each line, which it shows as it will be. */
  private editRows(tracker: Tracker, edits: Edit[]): Row[] {
    return [...grouped(edits, (edit) => `${rangeOf(edit)?.start.line ?? 0} ${edit.uri}`).values()].map((onLine) => ({
      ...lineRow(tracker, { ...onLine[0], lineText: edited(onLine[0].lineText ?? "", onLine) }),
      open: () => this.showDiff(tracker, edits, onLine[0]),
    }));
  }

  private async showDiff(tracker: Tracker, edits: Edit[], chosen: Edit): Promise<void> {
    await tracker.catchUp(chosen);
    const [uri, range] = [vscode.Uri.parse(chosen.uri), rangeOf(chosen)];
    const byLine = grouped(
      edits.filter((edit) => edit.uri === chosen.uri),
      (edit) => rangeOf(edit)?.start.line,
    );
    const lines = ((await readLines(uri)) ?? []).map((line, at) => edited(line, byLine.get(at) ?? []));
    this.preview = { serial: this.preview.serial + 1, text: lines.join("\n") };
    const renamed = uri.with({ scheme: SCHEME, query: `${this.preview.serial}` });
    const options = { selection: range && editorRange(range), preserveFocus: true };
    await vscode.commands.executeCommand("vscode.diff", uri, renamed, `${baseName(uri.path)} (rename)`, options);
  }
}

function editsOf({ edit }: RenamePlan): Edit[] {
  return Object.entries(edit.changes).flatMap(([uri, edits]) =>
    edits.map((each) => ({ ...each, uri, path: vscode.workspace.asRelativePath(vscode.Uri.parse(uri)) })),
  );
}

function edited(line: string, edits: Edit[]): string {
  return edits.reduceRight((text, edit) => {
    const range = edit.isLost ? undefined : rangeOf(edit);
    return range ? text.slice(0, range.start.character) + edit.newText + text.slice(range.end.character) : text;
  }, line);
}

function summaryOf(edits: Edit[]): string {
  const each = edits.map((edit) => [vscode.Uri.parse(edit.uri).toString(), rangeOf(edit)?.start, edit.newText]);
  return JSON.stringify(each);
}

function reviewGroup(tracker: Tracker, { review }: RenamePlan): Row {
  const rows = byReason(
    review,
    (place) => place.why,
    (place) => lineRow(tracker, place, place.why),
  );
  return group("to review", "question", count(review.length), rows);
}
