"""Each framework's links and routes. The cases are in cases/FRAMEWORK.txt, with the marks of `marked_cases`.

A case's file `ROUTES` lists all of its routes, each with its handler and its name, and with `?` each place that is not
followed.
"""

from pathlib import Path

import pytest

from caretd_index.frameworks.application import Application, all_frameworks
from caretd_index.semantics.facade import Semantics
from tests.support.marked_cases import MARK, cases_in, check_marks
from tests.support.workspaces import sections, snapshot_of

CASES = cases_in(Path(__file__).with_name("cases").glob("*.txt"))
MARKED = {title: case for title, case in CASES.items() if "«D" in case}
ROUTED = {title: case for title, case in CASES.items() if "--- ROUTES" in case}


def application_of(files):
    return Application(Semantics(snapshot_of({path: MARK.sub("", text) for path, text in files.items()})))


@pytest.mark.parametrize("case", MARKED.values(), ids=MARKED)
def test_the_marked_places_are_found_and_no_others(case):
    check_marks(case)


@pytest.mark.parametrize("case", ROUTED.values(), ids=ROUTED)
def test_these_are_all_the_routes(case):
    files = sections(case, "---")
    wanted, found = files.pop("ROUTES").strip().split("\n"), []
    for table in application_of(files).routes.tables.values():
        for route in table.routes:
            handler = route.handler.qualified_name if route.handler else "-"
            found.append(" ".join([route.method, route.pattern, handler, *route.names[:1]]))
        found += (f"? {spot.path}:{spot.line + 1}" for spot in table.unfollowed)
    assert sorted(found) == sorted(wanted)


def test_every_framework_applies_in_some_case():
    used = {each for case in CASES.values() for each in application_of(sections(case, "---")).frameworks}
    assert [each.name for each in all_frameworks() if each not in used] == []


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_a_half_written_file_breaks_no_rule(case):
    files = {path: MARK.sub("", text) for path, text in sections(case, "---").items() if path != "ROUTES"}
    for path, text in files.items():
        for end in range(len(text) // 5, len(text), len(text) // 5 + 1):
            snapshot = snapshot_of(files | {path: text[:end]})
            application = Application(Semantics(snapshot))
            for document in snapshot.documents():
                for link in application.links_on(document, 0, document.line_count):
                    assert link.column + link.length <= len(document.line(link.line)), link


def test_a_route_that_a_helper_adds_stands_where_its_caller_names_it():
    files = sections(CASES["go: Prefixes that are joined, computed or passed to a helper"], "---")
    (route,) = application_of(files).routes.serving("GET", "/ping.view")
    assert files["main.go"].split("\n")[route.spot.line].strip() == 'endpoint(r, "ping", ping)'
