// A picker of the application's routes.

import * as vscode from "vscode";
import { showNotice, withoutIcons, withoutLinks } from "../messages";
import { fileAt, lineLabel, open } from "../places";
import type { Location, Route, Routes } from "../protocol";
import type { Server } from "../server";
import { heading } from "../views/rows";
import { allPages, caveats } from "./findings";

interface Choice extends vscode.QuickPickItem {
  place?: Location;
}

export async function pickRoute(server: Server): Promise<void> {
  const pages = await allPages((paging) => server.request("caretd/routes", paging));
  const [first] = pages;
  const choices = [...pages.flatMap((page) => page.routes).map(routeChoice), ...first.unfollowed.map(gapChoice)];
  if (!choices.length) {
    showNotice(heading(first.text.trim(), ...first.warnings));
    return;
  }
  const choice = await vscode.window.showQuickPick(choices, {
    title: withoutIcons(heading(...caveats(first))),
    placeHolder: "A route, by its path, its name or its handler",
    matchOnDescription: true,
    matchOnDetail: true,
  });
  if (choice?.place) await open(choice.place);
}

function routeChoice(route: Route): Choice {
  const { method, pattern, name = "", handler } = route;
  const place = handler ?? route;
  return {
    place,
    label: withoutIcons(`${method} ${pattern}`),
    description: withoutIcons(withoutLinks(name)),
    detail: withoutIcons(
      withoutLinks(`${handler ? `${handler.qualifiedName} · ` : ""}${place.path}${lineLabel(place)}`),
    ),
  };
}

function gapChoice({ path, line }: Routes["unfollowed"][number]): Choice {
  const start = { line, character: 0 };
  return {
    place: { ...fileAt(path), range: { start, end: start } },
    label: "$(warning) More routes are computed here",
    detail: withoutIcons(withoutLinks(`${path}:${line + 1}`)),
    alwaysShow: true,
  };
}
