"""Editing a comment or a docstring must not make users' next refresh redo its work."""

import ast
import io
import random
import tokenize
from pathlib import Path

import pytest

import corpusmap_pipeline
from corpusmap_pipeline.digests import of_source

MODULE = '''"""A module."""

QUERY = """
SELECT 1  # no comment

FROM there
"""
TEXTS = {
    "a":
        """a value"""
}


def colour(shade):
    """A function."""
    # A comment.
    return "#fff" + shade  # it's white
'''


@pytest.fixture
def digest_of(tmp_path: Path):
    def digest(source: str) -> str:
        (path := tmp_path / "module.py").write_text(source, encoding="utf-8")
        return of_source(path)

    return digest


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("A module.", 'A "module".\n\nIt has # more.\n', True),
        ('    """A function."""\n', "", True),
        ("A comment.", 'A """comment.\n    # And another.', True),
        ("  # it's white", "", True),
        ("(shade):", "(shade):  # why", True),
        ("#fff", "#eee", False),
        ("no comment", "any comment", False),
        ("\n\nFROM", "\nFROM", False),
        ("a value", "another value", False),
        ("+ shade", "* shade", False),
    ],
)
def test_only_code_and_strings_count(digest_of, old: str, new: str, is_same: bool) -> None:
    assert old in MODULE
    assert (digest_of(MODULE.replace(old, new)) == digest_of(MODULE)) == is_same


def test_it_agrees_with_pythons_parser_on_the_package(digest_of) -> None:
    chance = random.Random(0)
    for path in sorted(Path(corpusmap_pipeline.__file__).parent.rglob("*.py")):
        source = path.read_text(encoding="utf-8")
        statements = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Expr))
        docstrings = {node.lineno for node in statements if isinstance(node.value, ast.Constant)}
        tokens = tokenize.generate_tokens(io.StringIO(source).readline)
        texts = [each for each in tokens if each.type in (tokenize.STRING, tokenize.COMMENT)]
        for token in chance.sample(texts, min(8, len(texts))):
            lines, (row, column) = source.split("\n"), token.end
            quotes = 3 if token.string.endswith(('"""', "'''")) else 1
            at = column - (quotes if token.type == tokenize.STRING else 0)
            lines[row - 1] = f"{lines[row - 1][:at]}x{lines[row - 1][at:]}"
            is_remark = token.type == tokenize.COMMENT or token.start[0] in docstrings
            assert (digest_of("\n".join(lines)) == digest_of(source)) == is_remark, (path, token)
