"""Records and tables: JSON, YAML, CSV, workbooks and Parquet."""

from corpusmap_pipeline.readers.format import Format

JSON_LINES = Format("records.jsonl", "JSON Lines", "jsonl ndjson", plain=True, streamed=True)
FORMATS = (
    Format("records.yaml_file", "YAML", "yaml yml"),
    Format("records.json_file", "JSON", "json", plain=True),
    JSON_LINES,
    Format("records.csv_file", "CSV", "csv tsv tab"),
    Format("records.workbook", "a workbook", "xlsx xlsm xlsb xls ods"),
    Format("records.parquet", "Parquet", "parquet", streamed=True),
)
