// The uses of the symbol at the cursor, by certainty, and under them the other lines that hold its name.

import type { Reference } from "../protocol";
import type { Place } from "../requester";
import type { Server } from "../server";
import type { Tracker } from "../tracking/tracker";
import { count, counted } from "../views/labels";
import type { Results } from "../views/resultsTree";
import { byReason, group, heading, type Row } from "../views/rows";
import { allPages, caveats, CERTAINTIES, lineRow, mentionRows, namesOf, targetAt } from "./findings";

const MENTION = "A mention holds the name where caretd cannot tell what it means, as in a string or a template.";

export async function referencesAt(server: Server, tracker: Tracker, place: Place): Promise<Results> {
  const pages = await tracker.follow(
    () => allPages((paging) => server.request("caretd/references", { ...targetAt(place), ...paging })),
    (all) => all.flatMap((page) => [...page.references, ...page.mentions]),
  );
  const [first] = pages;
  const [uses, mentions] = [pages.flatMap((page) => page.references), pages.flatMap((page) => page.mentions)];
  // No groups by file within these: with two levels unfolded from the start, VS Code may leave groups empty.
  const rows = () => [
    ...Object.entries(CERTAINTIES).map(([certainty, { icon, meaning }]) => {
      const found = uses.filter((use) => use.certainty === certainty);
      const inside = byReason(
        found,
        (use) => use.why,
        (use) => referenceRow(tracker, use),
      );
      return { ...group(certainty, icon, count(found.length), inside), tooltip: meaning };
    }),
    { ...group("mentions", "quote", count(mentions.length), mentionRows(tracker, mentions)), tooltip: MENTION },
  ];
  const others = mentions.length ? `, and ${counted(mentions.length, "mention")}` : "";
  const summary = first.targets.length > 0 && `${counted(first.total, "use")} of ${namesOf(first)}${others}`;
  return { title: "References", message: heading(summary, ...caveats(first)), rows };
}

function referenceRow(tracker: Tracker, use: Reference): Row {
  const { role, container, certainty, why } = use;
  return lineRow(tracker, use, container ? `${role} in ${container}` : role, CERTAINTIES[certainty].meaning, why);
}
