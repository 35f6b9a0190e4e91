// One answer: how its budget was spent, what was kept and dropped, and the exact text.

import { amend, shown } from "./address.js";
import { button, element, empty, fill, number, prose } from "./dom.js";
import { isContent, linesOf } from "./lines.js";

export const NOT_STORED = "This request's code was not stored. Only the latest requests keep theirs, in memory.";

function coloured(node, source) {
  node.dataset.source = source;
  return node;
}

function tokensBySource(items) {
  const sources = {};
  for (const { source, tokens } of items) sources[source] = (sources[source] ?? 0) + tokens;
  return sources;
}

function shares(sources, tokens) {
  const largestFirst = Object.entries(sources).sort(([, a], [, b]) => b - a);
  const framing = tokens - largestFirst.reduce((sum, [, spent]) => sum + spent, 0);
  return framing > 0 ? [...largestFirst, ["framing", framing]] : largestFirst;
}

export function budgetBar(sources, tokens, budget) {
  const segments = shares(sources, tokens).map(([source, spent]) => {
    const segment = coloured(element("span"), source);
    segment.style.width = `${(100 * spent) / budget}%`;
    segment.title = `${source}: ${number(spent)} tokens`;
    return segment;
  });
  return element("div.bar", segments);
}

export function budgetCard(result) {
  const sources = tokensBySource(result.items);
  const legend = shares(sources, result.tokens).map(([source, spent]) =>
    coloured(element("li", `${source} `, element("b", number(spent))), source),
  );
  return element(
    "section.card.budget",
    element("h3", "Budget"),
    element("p.spent", element("b", number(result.tokens)), ` of ${number(result.budget)} tokens in ${result.encoding}`),
    budgetBar(sources, result.tokens, result.budget),
    element("ul.legend", legend),
  );
}

function heading(tag, item, ...badges) {
  const range = item.selectionRange ?? item.range;
  const place = item.path && range ? `${item.path}:${range.start.line + 1}` : item.path;
  return element(
    `${tag}.heading`,
    element("span.source", item.source),
    element(
      "span.what",
      place && element("span.place", place),
      badges.filter(Boolean).map((badge) => element("span.badge", badge)),
      element("span.reason", prose(item.reason)),
    ),
    element("span.score", item.score.toFixed(3)),
    element("span.tokens", item.tokens ? number(item.tokens) : ""), // a hook does not count what it passes over
  );
}

function codeLine(line, isMarked) {
  const made = element(isMarked ? "span.line.only" : "span.line", `${line.text}\n`);
  made.dataset.number = line.number ?? "";
  return made;
}

function keptItem(item, isOnlyHere) {
  const size = item.detail !== "full" && (item.detail === "name" ? "name only" : "in part");
  if (item.text === undefined) return coloured(element("div.item", heading("div", item, size)), item.source);
  const lines = linesOf(item);
  const [own, all] = [lines.filter((line) => isOnlyHere(item, line)).length, lines.filter(isContent).length];
  const difference = own > 0 && (own === all ? "only here" : `${own} of ${all} lines only here`);
  const code = element("pre", lines.map((line) => codeLine(line, isOnlyHere(item, line))));
  return coloured(element("details.item", heading("summary", item, difference, size), code), item.source);
}

function rows(items, whenNone) {
  const titles = ["Source", "Place and reason", "Score", "Tokens"];
  const classes = ["source-title", "what", "score", "tokens"];
  const header = element("div.heading.titles", titles.map((title, index) => element(`span.${classes[index]}`, title)));
  return items.length ? element("div", header, items) : empty(whenNone);
}

/** `panels` are `[name, label, content]`. */
export function tabs(panels, remembersTab = true) {
  const content = element("div.panel");
  const select = (chosen) => {
    buttons.forEach((each, at) => each.setAttribute("aria-pressed", at === chosen));
    content.replaceChildren(panels[chosen][2]);
  };
  const buttons = panels.map(([name, label], at) => {
    const onclick = () => {
      select(at);
      if (remembersTab) amend({ tab: name });
    };
    return Object.assign(element("button", label), { onclick });
  });
  select(Math.max(panels.findIndex(([name]) => name === shown().tab), 0));
  return element("section.card.items", element("div.tabs", buttons), content);
}

export function keptPanel(items, isOnlyHere = () => false) {
  return rows(items.map((item) => keptItem(item, isOnlyHere)), "Nothing was kept.");
}

export const itemRow = (item) => coloured(element("div.item", heading("div", item)), item.source);
const droppedRows = (dropped) => rows(dropped.map(itemRow), "Nothing was dropped.");

function droppedPanel(dropped, total, allDropped) {
  const askAgain = () =>
    fill(panel, async () => {
      const all = await allDropped();
      return [element("p.more", `All ${number(all.length)}, from the same request on today's files.`), droppedRows(all)];
    });
  const cut = total > dropped.length && `The best ${number(dropped.length)} of ${number(total)}.`;
  const panel = element(
    "div",
    cut && element("p.more", cut, allDropped && button("Ask again for all", askAgain)),
    droppedRows(dropped),
  );
  return panel;
}

export function itemsCard(result, { isOnlyHere, allDropped, remembersTab, morePanels = [] }) {
  const { items, dropped, droppedTotal = dropped.length, text } = result;
  const panels = [
    ["kept", `Kept ${items.length}`, keptPanel(items, isOnlyHere)],
    ["dropped", `Dropped ${number(droppedTotal)}`, droppedPanel(dropped, droppedTotal, allDropped)],
    ["text", "Exact text", text === undefined ? empty(NOT_STORED) : element("pre.exact", text)],
    ...morePanels,
  ];
  return tabs(panels, remembersTab);
}

/** An answer's warnings, and each pin that it does not hold whole. */
export function notices({ warnings = [], pins = [] }) {
  const unmet = pins
    .filter((pin) => pin.reason)
    .map(({ uri, state, reason }) => {
      const name = uri ? decodeURIComponent(uri.split("/").pop()) : "a secret file";
      return `the pin in ${name} is ${state === "absent" ? "left out" : "shortened"}: ${reason}`;
    });
  return [...warnings, ...unmet].map((text) => element("p.notice", prose(text)));
}

export function modeLine(result, ...more) {
  return element(
    "p.mode-line",
    element("span.mode", result.mode),
    element("span", prose(result.modeReason)),
    result.complete === false && element("span.badge.warning", "incomplete"),
    ...more,
  );
}
