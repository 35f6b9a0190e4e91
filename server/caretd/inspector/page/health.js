// The state of the index, and totals over the trace log.

import { addressOf, amend, shown } from "./address.js";
import { call } from "./api.js";
import { byId, card, drawOnChange, element, empty, link, milliseconds, number, prose, table } from "./dom.js";

const PAGE = 100;
const TOTALS_PAUSE_MS = 5000; // they take a read of the whole log
const TITLES = { semantic: "search model", helper: "summary helper" };
const TROUBLED = ["failed", "degraded", "error"];
const filter = byId("skipped-filter");
let totalled = { at: -Infinity };

function figures(status) {
  const figure = (name) => element("div.card.figure", element("b", number(status[name])), name);
  return element("div.figures", ["files", "symbols", "chunks", "clients"].map(figure));
}

const stateBadge = (state) => element(TROUBLED.includes(state) ? "b.troubled" : "span", state);

function partsTable(status) {
  const parts = ["watcher", "store", "semantic", "memory", "helper", "config"].map((name) => {
    const { state, detail, error } = status[name];
    return [TITLES[name] ?? name, stateBadge(state), element("span.said", prose(detail ?? error ?? ""))];
  });
  const daemon = ["daemon", stateBadge(status.state), `version ${status.version}, process ${status.pid}`];
  return table(["Part", "State", "Detail"], [daemon, ...parts]);
}

function modesTable(modes) {
  const rows = Object.entries(modes).map(([mode, { requests, tokens, p50Ms, p95Ms }]) => [
    mode,
    number(requests),
    number(Math.round(tokens / requests)),
    milliseconds(p50Ms),
    milliseconds(p95Ms),
  ]);
  return table(["Mode", "Requests", "Mean tokens", "p50", "p95"], rows);
}

async function freshTotals() {
  const newest = (await call("traces", { limit: 1 })).traces[0]?.requestId ?? null;
  if (newest !== totalled.newest && performance.now() - totalled.at > TOTALS_PAUSE_MS) {
    totalled = { newest, at: performance.now(), ...(await call("traces", { limit: 0, totals: true })) };
  }
  return totalled.totals;
}

function skippedPage({ skipped, total }, offset, holding) {
  if (!total) return [empty(holding ? "No such file matches." : "No file is skipped or doubtful.")];
  const turn = (label, from) => link(label, addressOf({ view: "index", holding, from }));
  const end = offset + skipped.length;
  return [
    element(
      "p.more",
      skipped.length ? `${number(offset + 1)} to ${number(end)} of ${number(total)}` : `${number(total)} in all`,
      offset > 0 && turn("Previous", Math.max(Math.min(offset, total) - PAGE, 0)),
      end < total && turn("Next", end),
    ),
    table(["Path", "State", "Reason"], skipped.map(({ path, state, reason }) => [element("code", path), state, reason])),
  ];
}

async function showSkipped() {
  const [{ holding = "", from }, address] = [shown(), location.hash];
  const offset = Math.max(Number.parseInt(from) || 0, 0);
  filter.value = holding;
  const page = await call("skipped", { holding, offset, limit: PAGE });
  if (address !== location.hash) return;
  drawOnChange(byId("skipped"), [page, offset, holding], () => skippedPage(page, offset, holding));
}

export async function showHealth(status) {
  const totals = await freshTotals();
  drawOnChange(byId("health"), [status, totals], () => [
    figures(status),
    card("Health", partsTable(status)),
    card("Contexts by mode", totals.requests ? modesTable(totals.modes) : empty("No requests yet.")),
  ]);
  await showSkipped();
}

filter.oninput = () => {
  amend({ holding: filter.value, from: null });
  showSkipped();
};
