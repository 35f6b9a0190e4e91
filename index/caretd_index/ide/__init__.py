"""The one way in for features: an `Analysis` of a snapshot, and the types of its results."""

from caretd_index.check.problems import Checked, Fault, Problem
from caretd_index.git.history import Companion
from caretd_index.ide.analysis import Analysis, Declarations, HierarchyResult, References, Rename, SymbolResult
from caretd_index.ide.reading import Body, Readable
from caretd_index.ide.routes import Routes, ServedRoute
from caretd_index.ide.subjects import Miss, Subject, Targets
from caretd_index.ide.surroundings import Relation, Surroundings
from caretd_index.impact.changed import Change, Changed, FileReport, ImportChange
from caretd_index.impact.ranking import TestToRun, Via
from caretd_index.impact.report import Impact, Leftover
from caretd_index.impact.siblings import SiblingList
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.purposes import is_test
from caretd_index.references.mentions import Mention, Mentions, Namesake, Relevance
from caretd_index.references.targets import Certainty, LibraryName, Target, declared_on, is_stub, name_of
from caretd_index.references.uses import Use
from caretd_index.references.walks import Direction, Place, Reached
from caretd_index.rename.results import Doubt, Objection, Refusal, Review
from caretd_index.repo_map.centrality import Central
from caretd_index.semantics.facade import Local
from caretd_index.semantics.values import Gap
from caretd_index.vfs.reasons import Reason

__all__ = [
    "Analysis",
    "Body",
    "Central",
    "Certainty",
    "Change",
    "Changed",
    "Checked",
    "Companion",
    "Declarations",
    "Definition",
    "Direction",
    "Document",
    "Doubt",
    "Fault",
    "FileReport",
    "Gap",
    "HierarchyResult",
    "Impact",
    "ImportChange",
    "Leftover",
    "LibraryName",
    "Local",
    "Mention",
    "Mentions",
    "Miss",
    "Namesake",
    "Objection",
    "Place",
    "Problem",
    "Reached",
    "Readable",
    "Reason",
    "References",
    "Refusal",
    "Relation",
    "Relevance",
    "Rename",
    "Review",
    "Routes",
    "ServedRoute",
    "SiblingList",
    "Subject",
    "Surroundings",
    "SymbolResult",
    "Target",
    "Targets",
    "TestToRun",
    "Use",
    "Via",
    "declared_on",
    "is_stub",
    "is_test",
    "name_of",
]  # fmt: skip
