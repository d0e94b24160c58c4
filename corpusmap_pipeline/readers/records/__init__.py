"""Records and tables: JSON, YAML, CSV, workbooks and Parquet."""

from corpusmap_pipeline.readers.format import Format

FORMATS = (
    Format("records.yaml_file", "YAML", "yaml yml"),
    Format("records.json_file", "JSON", "json", plain=True),
    Format("records.jsonl", "JSON Lines", "jsonl ndjson", plain=True, streamed=True),
    Format("records.csv_file", "CSV", "csv tsv tab"),
    Format("records.workbook", "a workbook", "xlsx xlsm xlsb xls ods"),
    Format("records.parquet", "Parquet", "parquet", streamed=True),
)
