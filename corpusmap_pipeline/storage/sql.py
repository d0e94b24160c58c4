"""The published tables as views in an in-memory DuckDB, which locks nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files

import duckdb

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.storage.integrity import is_whole
from corpusmap_pipeline.storage.manifest import FORMAT, Entry, Manifest, MapFolder


@contextmanager
def connect(folder: MapFolder, **limits: str) -> Iterator[duckdb.DuckDBPyConnection]:
    """One consistent state of the map. It can reach no other file, and download nothing.

    `limits` are settings of DuckDB, such as `memory_limit`.
    """
    manifest = folder.manifest()
    tables = {Entry.parse(entry).name for entry in manifest.files}
    parquet = {
        table: [str(path) for path in paths]
        for table in tables
        if (paths := [each for each in folder.paths(manifest, table) if each.suffix == ".parquet"])
    }
    with duckdb.connect(
        config={"autoinstall_known_extensions": False, "temp_directory": "", **limits}
    ) as connection:
        connection.execute("SET enable_progress_bar = false; CREATE SCHEMA stored")
        connection.execute(
            "SET allowed_paths = ?", [[p for paths in parquet.values() for p in paths]]
        )
        try:
            for table, names in parquet.items():
                paths_sql = ", ".join(map(_literal, names))
                listed = f"read_parquet([{paths_sql}], hive_partitioning = false)"
                connection.execute(f"CREATE VIEW stored.{table} AS FROM {listed}")
            views = (
                "views.sql" if manifest.format == FORMAT else f"views_format_{manifest.format}.sql"
            )
            connection.execute((files(__package__) / views).read_text(encoding="utf-8"))
            connection.execute("SET enable_external_access = false; SET lock_configuration = true")
            yield connection
        except duckdb.Error as error:
            raise _explained(error, folder, manifest) from None


def _explained(error: duckdb.Error, folder: MapFolder, manifest: Manifest) -> CorpusMapError:
    message = " ".join(str(error).partition("\n\n")[0].split())
    if isinstance(error, duckdb.CatalogException | duckdb.BinderException):
        if manifest.format < FORMAT:
            return folder.needs_build(f"{message} (the map has the older format {manifest.format})")
    elif not isinstance(error, duckdb.ParserException):
        for name in sorted(manifest.file_names()):
            if name.endswith(".parquet") and not is_whole(folder.data / name):
                return folder.needs_build(f"{folder.data / name} is damaged or missing")
    return CorpusMapError(message)


def query(connection: duckdb.DuckDBPyConnection, text: str) -> duckdb.DuckDBPyRelation:
    statements = connection.extract_statements(text)
    if [each.type for each in statements] != [duckdb.StatementType.SELECT]:
        raise CorpusMapError("give one SELECT statement; the map's tables are read-only")
    return connection.sql(text)


def _literal(text: str) -> str:
    return "'{}'".format(text.replace("'", "''"))
