"""What a framework is made of, and the strings of a project that its frameworks read."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from caretd_index.frameworks.links import Expectation, Lines, Link
from caretd_index.frameworks.project import Project, family_of
from caretd_index.frameworks.routing.route import RouteReader
from caretd_index.frameworks.rules import ANY, Argument, Attribute, Result, StringRule
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.semantics.facade import Semantics
from caretd_index.semantics.values import BoundMember, Gap, Site, Values
from caretd_index.text.terms import Field
from caretd_index.workers.pacing import Sliced
from caretd_parsers.model.expressions import Expression, last_name
from caretd_parsers.model.facts import Kind
from caretd_parsers.model.occurrences import Role
from caretd_parsers.model.terms import Referent, Term, TermKind
from caretd_parsers.templates.names import TemplateName

_LINES_TO_A_CALLEE = 80  # how far above a string the name that it belongs to is looked for, before any parse
_NAMES: WeakKeyDictionary[Document, dict[object, dict[int, list[TemplateName]]]] = WeakKeyDictionary()


class Quoted(NamedTuple):
    """A name in a string of the code, or in a template, and why it counts as one."""

    document: Document
    line: int
    column: int
    text: str
    referent: Referent
    is_proven: bool
    framework: Framework
    term: Term | None = None
    holder: Term | None = None  # the call, assignment or key that the rule is about
    rule: StringRule | None = None
    in_template: TemplateName | None = None

    def link(self, targets: Sequence[Definition], gap: Gap | None, name: str = "", start: int = -1) -> Link:
        """From the whole text, or from a name in it: the last such, unless `start` says where."""
        start = (self.text.rfind(name) if name else 0) if start < 0 else start
        place = self.document, self.line, self.column + max(start, 0)
        return Link(*place, name if name and start >= 0 else self.text, self.referent, tuple(targets), gap, Role.READ)


class Typing(NamedTuple):
    """A cursor, as far as frameworks care."""

    site: Site
    typed: str  # on its line
    callees: Sequence[Expression]  # whose arguments it is in, the innermost first


class Linker:
    """Links one sort of name to what it means. It is asked both ways, so it says where a symbol's links may stand."""

    def __init__(self, wiring: Wiring) -> None:
        self.wiring, self.semantics = wiring, wiring.semantics

    def preparing(self) -> Sliced[None]:
        """Long work, which would otherwise be done at once."""
        yield from ()

    def places(self, target: Definition) -> Iterable[Lines]:
        return ()

    def links(self, document: Document, lines: Sequence[int]) -> Iterable[Link]:
        return ()

    def declared_on(self, document: Document, line: int) -> Iterable[Definition]:
        """Implied symbols."""
        return ()

    def named(self, name: str) -> Iterable[Definition]:
        return ()

    def implementations(self, symbol: Definition) -> Iterable[tuple[Definition, Gap | None]]:
        return ()

    def implemented(self, symbol: Definition) -> Iterable[tuple[Definition, Gap | None]]:
        return ()

    def expected(self, typing: Typing) -> Iterable[Expectation]:
        """This is asked at each keystroke, so it must refuse quickly."""
        return ()


class Given(NamedTuple):
    """What a template's variable holds, and where that is said."""

    site: Site
    values: Values  # none, if that is not known


def _nothing(*_: object) -> tuple[()]:
    return ()


@dataclass(frozen=True)
class Dialect:
    """A language of templates, and how its files are found and given their variables."""

    files: str  # a regular expression for their paths
    read: Callable[[str], list[TemplateName]]
    find: Callable[[Wiring, Quoted], Iterable[str]]  # the paths that a template's name may mean
    telltale: str = ""  # a regular expression that their text has
    setters: str = ""  # methods that take a variable's name and its value
    registrars: str = ""  # calls, decorators and maps that declare filters and tags
    # By convention: a variable, given the file and the class or function that names it; and the helpers of a name.
    variable: Callable[[Wiring, Document, Definition | None, str], Iterable[Given]] = _nothing
    member: Callable[[Wiring, Definition, str], Iterable[BoundMember]] = _nothing  # one that a type does not declare
    helpers: Callable[[Wiring, Document, str], Iterable[Definition]] = _nothing


@dataclass(frozen=True)
class KeyFiles:
    """The files that declare settings or messages."""

    referent: Referent
    files: str  # a regular expression for their paths
    qualify: Callable[[str, str], str] = lambda path, key: key  # the name by which code asks for a key of that file
    spellings: Callable[[Quoted], Iterable[str]] = lambda quoted: (quoted.text,)  # the names that a string may ask for


@dataclass(frozen=True, eq=False)
class Framework:
    """One folder of rules. It applies where code of its family has one of its words."""

    name: str
    family: str
    words: str  # with spaces between. Without any, it always applies
    strings: Sequence[StringRule] = ()
    routes: RouteReader | None = None
    templates: Dialect | None = None
    keys: Sequence[KeyFiles] = ()
    linkers: Sequence[Callable[[Wiring], Linker]] = ()


class Wiring(Project):
    """A project under the frameworks that it uses."""

    def __init__(self, semantics: Semantics, known: Sequence[Framework]) -> None:
        super().__init__(semantics)
        self._known = known
        self._rules: dict[tuple[Referent, str], list[tuple[Framework, StringRule]]] = {}
        self._dialects: dict[Document, Framework | None] = {}
        self.in_templates = self.semantics  # one that also knows their variables, once `Application` has made it

    @cached_property
    def frameworks(self) -> list[Framework]:
        used, buffers = _used_in(self.snapshot, self._known), self.snapshot.buffers.values()
        return [each for each in self._known if not each.words or each in used or _is_named_by(buffers, each)]

    def rules(self, referent: Referent, family: str) -> list[tuple[Framework, StringRule]]:
        if (referent, family) not in self._rules:
            fitting = (each for each in self.frameworks if each.family in ("", family))
            rules = [(each, rule) for each in fitting for rule in each.strings if rule.referent is referent]
            self._rules[referent, family] = rules
        return self._rules[referent, family]

    def template_framework(self, document: Document) -> Framework | None:
        """The one whose template this is."""
        if document not in self._dialects:
            fitting = (f for f in self.frameworks if (t := f.templates) and re.search(t.files, document.path))
            told = (each for each in fitting if each.templates and re.search(each.templates.telltale, document.text))
            self._dialects[document] = next(told, None)
        return self._dialects[document]

    def template_names(self, document: Document, lines: Iterable[int]) -> Iterator[TemplateName]:
        if (framework := self.template_framework(document)) and (dialect := framework.templates):
            read = _NAMES.setdefault(document, {})
            if dialect.read not in read:
                read[dialect.read] = {}
                for name in dialect.read(document.text):
                    read[dialect.read].setdefault(name.line, []).append(name)
            yield from (name for line in lines for name in read[dialect.read].get(line, ()))

    def quoted(self, document: Document, lines: Sequence[int], referent: Referent) -> Iterator[Quoted]:
        """The names of this sort that begin on these lines."""
        if framework := self.template_framework(document):
            for name in (each for each in self.template_names(document, lines) if each.referent is referent):
                yield Quoted(document, name.line, name.column, name.text, referent, True, framework, in_template=name)
        if not (lines and document.language and (rules := self.rules(referent, family_of(document)))):
            return
        aliases = {each.alias: each.name for each in document.facts.imports if each.name and each.alias != each.name}
        wanted = frozenset[str]().union(*(rule.words for _, rule in rules))
        lines = _below(document, wanted | {alias for alias, name in aliases.items() if name in wanted}, lines)
        for string in self.terms_on(document, lines):
            if string.kind is TermKind.STRING and not (string.parent and string.parent.kind is TermKind.STRING):
                yield from self._under(rules, document, string, aliases)

    def _under(
        self, rules: list[tuple[Framework, StringRule]], document: Document, string: Term, aliases: dict[str, str]
    ) -> Iterator[Quoted]:
        for framework, rule in rules:
            holder = rule.holder_of(string)
            if holder is None or rule.words.isdisjoint(_names_of(document, holder, aliases)):
                continue
            library, piece = (rule.library, rule.piece) if isinstance(rule, Argument) else (ANY, "")
            if library != ANY and not self.is_from(self.site(holder), holder.expression, library):
                continue
            if isinstance(rule, Attribute) and not _is_in_class_body(document, holder):
                continue
            is_proven = library != ANY or isinstance(rule, Attribute | Result)
            for name in re.finditer(piece or "(?s)(.+)", string.text):
                place = document, string.line, string.column + name.start(1)
                yield Quoted(*place, name[1], rule.referent, is_proven, framework, string, holder, rule)
            return


class _UsedFrameworks(frozenset[Framework]):
    """Those whose words stand in the saved code of their family."""


def _used_in(snapshot: Snapshot, known: Sequence[Framework]) -> _UsedFrameworks:
    """Most requests ask this, so the answer is kept until a file changes."""
    if (used := snapshot.tables.recalled(_UsedFrameworks, question := (snapshot.saved, known))) is None:
        saved, words = snapshot.with_buffers({}), [(each, word) for each in known for word in each.words.split()]
        hits = saved.find(Field.MENTION, [word for _, word in words])
        pairs = np.unique(hits.which << 32 | hits.files).tolist()
        found = ((words[pair >> 32][0], saved.numbered(pair & 0xFFFFFFFF)) for pair in pairs)
        used = _UsedFrameworks(each for each, file in found if each.family in (family_of(file), file.summary.language))
        snapshot.tables.remember(question, used)
    return used


def _is_named_by(buffers: Iterable[Document], framework: Framework) -> bool:
    """They are searched as text, since indexing one would slow each keystroke."""
    own = (each for each in buffers if family_of(each) == framework.family)
    return any(word in each.text for each in own for word in framework.words.split())


def _below(document: Document, names: frozenset[str], lines: Sequence[int]) -> list[int]:
    """The lines that stand at or a little below one of these names."""
    rows = document.facts.occurrences.between(max(lines[0] - _LINES_TO_A_CALLEE, 0), lines[-1] + 1)
    rows = rows[np.isin(rows["length"], list(set(map(len, names))))]
    starts = np.array(
        [at for at, name in zip(rows["line"].tolist(), document.names_of(rows), strict=True) if name in names]
    )
    nearest = starts.searchsorted(lines, "right").tolist()
    return [line for line, at in zip(lines, nearest, strict=True) if at and line - starts[at - 1] <= _LINES_TO_A_CALLEE]


def _names_of(document: Document, holder: Term, aliases: dict[str, str]) -> Iterable[str]:
    if holder.kind is not TermKind.RETURN:
        return holder.text, aliases.get(holder.text, "")
    function = document.enclosing(holder.line)
    return map(last_name, function.symbol.decorators if function else ())


def _is_in_class_body(document: Document, assignment: Term) -> bool:
    around = document.enclosing(assignment.line)
    return around is not None and around.symbol.kind is Kind.FIELD
