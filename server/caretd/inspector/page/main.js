// Shows the view that the address names, and polls the daemon while the tab is visible.

import { shown } from "./address.js";
import { call } from "./api.js";
import { showComparison } from "./compare.js";
import { byId, clock, number, prose } from "./dom.js";
import { showHealth } from "./health.js";
import { showMemory } from "./memory.js";
import { reopenIfFailed, showRequests } from "./requests.js";

const POLL_MS = 1000;
// In these states a search finds less than it will later, which a request's own trace does not show.
const MODEL_STATES = { loading: "search model loading", embedding: "still embedding", failed: "search model failed" };
const views = { requests: showRequests, compare: showComparison, memory: showMemory, index: showHealth };
let status = null;
let heardAt = null; // in seconds

function openView() {
  const view = Object.hasOwn(views, shown().view) ? shown().view : "requests";
  for (const link of document.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", link.dataset.view === view);
    byId(link.dataset.view).hidden = !status || link.dataset.view !== view;
  }
  return status && views[view](status);
}

function showState({ root, state, files, symbols, progress, semantic }) {
  const name = root.split(/[/\\]/).pop();
  byId("state").dataset.state = state;
  const counts = state === "ready" ? [`${number(files)} files`, `${number(symbols)} symbols`] : [];
  byId("state").textContent = [name, ...counts, MODEL_STATES[semantic.state]].filter(Boolean).join(" · ");
  byId("waiting").hidden = state === "ready";
  byId("waiting-for").textContent = progress.total
    ? `Indexing: ${number(progress.done)} of ${number(progress.total)} files. Answers may be incomplete until it ends.`
    : "Looking for the workspace's files…";
  if (progress.total) byId("progress").value = progress.done / progress.total;
  else byId("progress").removeAttribute("value");
}

function showProblem(error) {
  byId("state").dataset.state = "unreachable";
  byId("state").textContent = "not connected";
  byId("waiting").hidden = true;
  const age = heardAt ? ` What you see is from ${clock(heardAt)}, and is no longer updated.` : "";
  byId("problem").replaceChildren(...prose(error.message), age);
  byId("problem").hidden = false;
  document.body.classList.add("stale");
}

async function poll() {
  try {
    if (!document.hidden || !status) {
      status = await call("status");
      if (!byId("problem").hidden) reopenIfFailed();
      showState(status);
      await openView();
      heardAt = Date.now() / 1000;
      byId("problem").hidden = true;
      document.body.classList.remove("stale");
    }
  } catch (error) {
    showProblem(error);
  }
  setTimeout(poll, POLL_MS);
}

addEventListener("hashchange", () => openView()?.catch(showProblem));
openView();
poll();
