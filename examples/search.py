"""Loads an archive into SQLite's full-text search, and queries it.

python examples/search.py examples/crawl.warc.gz 'green AND kettle'
"""

import sqlite3
import sys

import tagsift

archive, query = sys.argv[1:]
database = sqlite3.connect(":memory:")
database.execute("CREATE VIRTUAL TABLE pages USING fts5(url UNINDEXED, title, text)")
pages = tagsift.read_warc(archive, fields=["url", "title", "text"])
database.executemany("INSERT INTO pages VALUES (:url, :title, :text)", pages)

found = "SELECT url, title FROM pages(?) ORDER BY rank LIMIT 10"
for url, title in database.execute(found, [query]):
    # Quoted, since a page may hold control characters that a terminal would obey.
    print(f"{url!r} {title!r}")
