"""A datatrove pipeline that reads the main text of archived pages through tagsift.

    pip install datatrove orjson
    python examples/datatrove_reader.py examples out

`TagsiftReader` takes the place of both `WarcReader` and the `Trafilatura` extractor.
"""

import argparse
from collections.abc import Iterator

from datatrove.data import Document
from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.readers.base import BaseDiskReader
from datatrove.pipeline.writers import JsonlWriter

import tagsift

FIELDS = ["id", "url", "date", "title", "author", "published", "robots", "main_text"]


class TagsiftReader(BaseDiskReader):  # type: ignore[misc]
    """A document for each page that allows indexing. The other fields become its metadata."""

    name = "tagsift"

    def read_file(self, filepath: str) -> Iterator[Document]:
        # tagsift inflates the archive itself, and reads on after damage.
        with self.data_folder.open(filepath, "rb", compression=None) as file:
            for number, page in enumerate(tagsift.read_warc(file, fields=FIELDS, source=filepath)):
                if {"noindex", "none"}.intersection(page["robots"]):
                    continue
                data = {key: value for key, value in page.items() if value}
                data["text"] = data.pop("main_text", "")
                if document := self.get_document_from_dict(data, filepath, number):
                    yield document


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("archives", help="a folder of .warc.gz files, or its URL")
    parser.add_argument("output", help="the folder for documents and logs")
    parser.add_argument("--tasks", type=int, default=1, help="how many processes share the files")
    arguments = parser.parse_args()
    pipeline = [
        TagsiftReader(arguments.archives, glob_pattern="*.warc.gz"),
        JsonlWriter(f"{arguments.output}/documents"),
    ]
    logs = f"{arguments.output}/logs"
    LocalPipelineExecutor(pipeline, tasks=arguments.tasks, logging_dir=logs).run()


if __name__ == "__main__":
    main()
