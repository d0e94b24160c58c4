"""Trying a pattern at the starts of lines finds what trying it everywhere does."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpusmap_pipeline.language import lines


@pytest.mark.parametrize("shape", [r"^a", r"^a.*\n?", r"^(?:a\n)+", r"^\s*b$", r"^\n"])
@given(st.text("ab \n", max_size=12), st.integers(0, 12), st.none() | st.integers(0, 14))
def test_lines_give_the_patterns_own_matches(shape, text, start, end):
    pattern = re.compile(shape, re.MULTILINE)
    expected = pattern.finditer(text, start, len(text) if end is None else end)
    found = lines.finditer(pattern, text, start, end)
    assert [each.span() for each in found] == [each.span() for each in expected]
