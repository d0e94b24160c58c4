"""Archives, whose members are read as files."""

from corpusmap_pipeline.readers.format import Format

FORMATS = (
    Format("archives.zip_file", "a zip archive", "zip", streamed=True),
    Format("archives.gzip_file", "gzip", "gz", streamed=True),
)
