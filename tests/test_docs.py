"""Run this file to write docs/tables.md again."""

import re
import tomllib
from pathlib import Path

import pytest

from corpusmap_pipeline import settings
from corpusmap_pipeline.storage import tables

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
REFERENCE = ROOT / "docs" / "tables.md"
MARK = "## Stored tables\n"


def table_reference():
    lines = [REFERENCE.read_text("utf-8").partition(MARK)[0] + MARK]
    lines.append("`sql` has them in the schema `stored`. They may change in any release.\n")
    for table in vars(tables).values():
        if isinstance(table, tables.Table):
            lines += [f"### {table.name}\n", f"{table.grain}\n", "| Column | Holds |", "|---|---|"]
            lines += [f"| `{name}` | {text} |" for name, (_, text) in table.columns.items()]
            lines.append("")
    return "\n".join(lines)


def test_the_table_reference_follows_the_declarations():
    assert REFERENCE.read_text("utf-8") == table_reference()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_open_and_settings_load(page, tmp_path):
    text = page.read_text("utf-8")
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", text, flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
    for example in re.findall(r"```toml\n(.*?)```", text, re.DOTALL):
        if "mcp_servers" not in tomllib.loads(example):
            (tmp_path / "example.toml").write_text(example, "utf-8")
            settings.load(tmp_path / "example.toml")


if __name__ == "__main__":
    REFERENCE.write_text(table_reference(), "utf-8")
