#!/usr/bin/env bash
# Loads an archive into SQLite's full-text search, and queries it. Needs sqlite3 3.38 or later.
#
#     examples/search.sh examples/crawl.warc.gz 'green AND kettle'
set -euo pipefail
archive=$1
query=$(sed "s/'/''/g" <<<"$2")

# A line becomes a row. What is shown stays JSON, in which control characters are escaped.
tagsift extract --quiet --fields url,title,text "$archive" | sqlite3 -bail :memory: \
    'CREATE TEMP TABLE records(json)' \
    '.mode ascii' '.separator "\t" "\n"' '.import /dev/stdin records' '.mode list' '.separator " "' \
    'CREATE VIRTUAL TABLE pages USING fts5(shown UNINDEXED, title, text)' \
    "INSERT INTO pages SELECT (json -> 'url') || ' ' || (json -> 'title'),
        json ->> 'title', json ->> 'text' FROM records" \
    "SELECT shown FROM pages('$query') ORDER BY rank LIMIT 10"
