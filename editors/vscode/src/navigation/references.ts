// The uses of the symbol at the cursor, by certainty.

import { lineLabel, lineTexts, open } from "../places";
import type { Reference } from "../protocol";
import type { Place } from "../requester";
import type { Server } from "../server";
import { baseName, count, counted, shortened } from "../views/labels";
import type { Results } from "../views/resultsTree";
import { fileIcon, group, heading, paragraphs, type Row } from "../views/rows";
import { allPages, caveats, CERTAINTIES, namesOf, targetAt } from "./findings";

const MAX_LINE_LENGTH = 200;

export async function referencesAt(server: Server, place: Place): Promise<Results> {
  const pages = await allPages((paging) => server.request("caretd/references", { ...targetAt(place), ...paging }));
  const [[first], uses] = [pages, pages.flatMap((page) => page.references)];
  const lines = await lineTexts(uses);
  // No groups by file within these: with two levels unfolded from the start, VS Code may leave groups empty.
  const groups = Object.entries(CERTAINTIES).map(([certainty, { icon, meaning }]) => {
    const rows = uses.flatMap((use, at) => (use.certainty === certainty ? [referenceRow(use, lines[at])] : []));
    return { ...group(certainty, icon, count(rows.length), rows), tooltip: meaning };
  });
  const summary = first.targets.length > 0 && `${counted(first.total, "use")} of ${namesOf(first)}`;
  const rows = groups.filter((row) => row.children?.length);
  return { title: "References", message: heading(summary, ...caveats(first)), rows };
}

function referenceRow(use: Reference, line = ""): Row {
  const { path, uri, role, container, certainty, why } = use;
  const [code, what] = [shortened(line, MAX_LINE_LENGTH), container ? `${role} in ${container}` : role];
  return {
    label: baseName(path) + lineLabel(use),
    description: code,
    hover: () => paragraphs(path + lineLabel(use), what, CERTAINTIES[certainty].meaning, why).appendCodeblock(code),
    open: () => open(use),
    ...fileIcon(uri),
  };
}
