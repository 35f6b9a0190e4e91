"""Changes to a workspace in memory."""

from caretd_index.indexing.document import Document
from caretd_parsers import language_of, parse


def save(snapshot, path, text):
    snapshot.tables.put(Document(path, text, parse(language_of(path, text), text)))
