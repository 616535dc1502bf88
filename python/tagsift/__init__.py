"""A browser's view of HTML, fast: tokens, text and links from pages and WARC archives.

>>> import tagsift
>>> tagsift.links("<a href=../tea>Tea</a>", "https://example.com/shop/")
['https://example.com/tea']
"""

from tagsift._errors import ArchiveError, ArchiveWarning, LimitError, SelectorError
from tagsift._many import extract_many
from tagsift._tagsift import (
    Archive,
    Cdata,
    Character,
    Comment,
    Doctype,
    Document,
    EndTag,
    Node,
    ProcessingInstruction,
    StartTag,
    Stream,
    Token,
    extract,
    links,
    main_markdown,
    main_text,
    markdown,
    parse,
    text,
    tokenize,
)
from tagsift._tagsift import __version__ as __version__
from tagsift._types import Counts, Record
from tagsift._warc import read_list, read_warc

__all__ = [
    "Archive",
    "ArchiveError",
    "ArchiveWarning",
    "Cdata",
    "Character",
    "Comment",
    "Counts",
    "Doctype",
    "Document",
    "EndTag",
    "LimitError",
    "Node",
    "ProcessingInstruction",
    "Record",
    "SelectorError",
    "StartTag",
    "Stream",
    "Token",
    "extract",
    "extract_many",
    "links",
    "main_markdown",
    "main_text",
    "markdown",
    "parse",
    "read_list",
    "read_warc",
    "text",
    "tokenize",
]
