// A picker that searches the workspace as the user types.

import * as vscode from "vscode";
import { messageOf, withoutIcons, withoutLinks } from "../messages";
import { lineLabel, lineTexts, open } from "../places";
import type { Item } from "../protocol";
import type { Server } from "../server";
import { baseName, count, shortened } from "./labels";

const TYPING_PAUSE_MS = 150;
const PAGE = 20;
const MAX_HITS = 1000;
// The hits are for a person, so no model's budget should thin them out.
const ROOMY_BUDGET = 1_000_000;
const MAX_LINE_LENGTH = 200;

interface Choice extends vscode.QuickPickItem {
  item?: Item;
  /** The limit of the search that this row asks for. */
  more?: number;
}

export function showSearch(server: Server): void {
  const picker = vscode.window.createQuickPick<Choice>();
  // Or rows whose label matches the query would pass better hits.
  Object.assign(picker, { sortByLabel: false });
  picker.placeholder = "Search the workspace by names or by meaning";
  let timer: NodeJS.Timeout | undefined;
  let [listed, isHidden] = ["", false];

  /** Undefined when the user has typed on, or left. */
  const search = async (limit = PAGE) => {
    clearTimeout(timer);
    const query = picker.value;
    const choices = query.trim() ? await findChoices(server, query, limit) : [];
    if (isHidden || query !== picker.value) return undefined;
    [listed, picker.items, picker.busy] = [query, choices, false];
    return choices;
  };
  picker.onDidChangeValue(() => {
    picker.busy = true;
    clearTimeout(timer);
    timer = setTimeout(() => void search(), TYPING_PAUSE_MS);
  });
  picker.onDidAccept(async () => {
    const { item, more } = (listed === picker.value ? picker.selectedItems : await search())?.[0] ?? {};
    if (more) {
      const next = picker.items.filter((choice) => choice.item).length;
      picker.activeItems = (await search(more))?.slice(next, next + 1) ?? [];
    } else if (item?.uri) {
      picker.hide();
      await open(item);
    }
  });
  picker.onDidHide(() => {
    isHidden = true;
    clearTimeout(timer);
    picker.dispose();
  });
  picker.show();
}

async function findChoices(server: Server, query: string, limit: number): Promise<Choice[]> {
  const note = (icon: string, text: string): Choice => ({
    label: `$(${icon}) ${withoutIcons(text)}`,
    alwaysShow: true,
  });
  try {
    const params = { query, limit, budget: ROOMY_BUDGET, trace: false };
    const { items, total, complete, warnings } = await server.request("caretd/search", params);
    const lines = await lineTexts(items);
    const choices = items.length ? items.map((item, at) => hit(item, lines[at])) : [note("info", "Nothing found")];
    if (total > limit) {
      const shown = `the best ${count(limit)} of ${count(total)} matches`;
      const more = Math.min(3 * limit, MAX_HITS);
      choices.push(
        more > limit ? { ...note("ellipsis", `Show more than ${shown}`), more } : note("info", `These are ${shown}`),
      );
    }
    if (!complete) choices.push(note("sync", "Indexing is not finished, so this may be incomplete"));
    return [...choices, ...warnings.map((text) => note("warning", text))];
  } catch (error) {
    return [note("error", messageOf(error))];
  }
}

function hit(item: Item, line = ""): Choice {
  const path = item.path ?? "";
  return {
    item,
    label: withoutIcons(item.symbol ?? baseName(path)),
    // VS Code reads a description as Markdown in its tooltip.
    description: withoutIcons(withoutLinks(`${path}${lineLabel(item)} · ${item.reason}`)),
    detail: withoutIcons(shortened(line, MAX_LINE_LENGTH)),
    alwaysShow: true,
  };
}
