// Callers, callees, subtypes or supertypes, as a tree that grows where it is unfolded.

import * as vscode from "vscode";
import type { Direction, Level, Reached, Target } from "../protocol";
import type { Place } from "../requester";
import type { Server } from "../server";
import type { Tracker } from "../tracking/tracker";
import { counted } from "../views/labels";
import type { Results } from "../views/resultsTree";
import { folded, heading, type Row, sentenceRows } from "../views/rows";
import { allPages, caveats, CERTAINTIES, namesOf, symbolRow, targetAt, targetOf, withCertainty } from "./findings";

const DIRECTIONS: Record<Direction, { label: string; description: string }> = {
  callers: { label: "Callers", description: "what calls it" },
  callees: { label: "Callees", description: "what it calls" },
  subtypes: { label: "Subtypes", description: "what extends, implements or overrides it" },
  supertypes: { label: "Supertypes", description: "what it extends, implements or overrides" },
};

export async function chooseDirection(): Promise<Direction | undefined> {
  const choices = Object.entries(DIRECTIONS).map(([direction, names]) => ({ ...names, direction }));
  const choice = await vscode.window.showQuickPick(choices, { placeHolder: "Of the symbol at the cursor" });
  return choice?.direction as Direction | undefined;
}

export async function hierarchyAt(server: Server, tracker: Tracker, at: Place, direction: Direction): Promise<Results> {
  const hierarchy = new Hierarchy(server, tracker, direction);
  const level = await hierarchy.ask(targetAt(at));
  const summary = `${counted(level.total, direction.slice(0, -1))} of ${namesOf(level)}`;
  const message = heading(level.targets.length > 0 && summary, ...caveats(level));
  return { title: DIRECTIONS[direction].label, message, rows: () => hierarchy.rowsOf(level) };
}

class Hierarchy {
  /** What each unfolded row has led to, so that a redraw asks nothing. */
  private readonly levels = new Map<Reached, Level>();

  constructor(
    private readonly server: Server,
    private readonly tracker: Tracker,
    private readonly direction: Direction,
  ) {}

  ask(target: Target): Promise<Level> {
    const params = { ...target, direction: this.direction };
    return this.tracker.follow(
      async () => {
        const pages = await allPages((paging) => this.server.request("caretd/hierarchy", { ...params, ...paging }));
        return { ...pages[0], symbols: pages.flatMap((page) => page.symbols) };
      },
      (level) => level.symbols,
    );
  }

  rowsOf({ symbols }: Level): Row[] {
    return symbols.map((symbol) => {
      const { kind, certainty } = symbol;
      const row = withCertainty(symbolRow(this.tracker, symbol, certainty, CERTAINTIES[certainty].meaning), certainty);
      return kind === "file" ? row : { ...row, ...folded(() => this.rowsUnder(symbol, row)) };
    });
  }

  private async rowsUnder(symbol: Reached, row: Row): Promise<Row[]> {
    const level = this.levels.get(symbol) ?? (await this.askAbout(symbol));
    if (!level) return sentenceRows(`${symbol.name} is no longer there. Show the hierarchy again.`, row.open);
    this.levels.set(symbol, level);
    const notes = [...(level.symbols.length ? [] : [`No ${this.direction}.`]), ...caveats(level)];
    return [...this.rowsOf(level), ...notes.flatMap((note) => sentenceRows(note, row.open))];
  }

  /** Undefined rather than an answer about another symbol. */
  private async askAbout(symbol: Reached): Promise<Level | undefined> {
    const { cell, path, qualifiedName } = symbol;
    // The server knows no position in the cell of a notebook that is not open.
    const target = cell && !cell.uri ? { name: `${path}:${qualifiedName}` } : await targetOf(this.tracker, symbol);
    const level = target && (await this.ask(target));
    return level?.targets.some((each) => each.name === symbol.name) ? level : undefined;
  }
}
