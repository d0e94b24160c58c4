"""Every word of a generated table or JSON file is in a record, unless a Skip answers for it."""

import csv
import io
import json
import random
import re

import pytest
from readers.samples import Folder, xlsx

from corpusmap_pipeline.readers.record import Record

NAMES = [
    "id",
    "key",
    "name",
    "title",
    "subject",
    "summary",
    "description",
    "text",
    "body",
    "comments",
    "notes",
    "author",
    "user",
    "email",
    "login",
    "date",
    "status",
    "channel",
    "amount",
    "items",
    "results",
    "messages",
    "attendees",
    "fields",
    "region",
    "depot",
    "value",
]
WORD = re.compile(r"w\d+x")


class Words(random.Random):
    count = 0

    def word(self) -> str:
        self.count += 1
        return f"w{self.count}x"

    def scalar(self) -> str:
        forms = ["{}", "{}", "{} Osei", "{}@x.org", "<p>{}</p>", "{}" + " and so on" * 30]
        return self.choice(forms).format(self.word())

    def value(self, depth: int):
        match self.randrange(5) if depth else 0:
            case 1:
                return [self.scalar() for _ in range(self.randrange(3))]
            case 2:
                return [self.object(depth - 1) for _ in range(self.randrange(4))]
            case 3:
                return self.object(depth - 1)
        return self.scalar()

    def object(self, depth: int) -> dict:
        return {name: self.value(depth) for name in self.sample(NAMES, self.randint(1, 5))}

    def grid(self) -> list[list[str]]:
        rows = []
        for _ in range(self.randint(1, 3)):
            rows += [[self.word()] * self.randint(1, 2) for _ in range(self.randrange(3))]
            header = self.choices(NAMES, k=self.randint(1, 5))
            rows += [[]] * self.randrange(2) + [header]
            for _ in range(self.randrange(5)):
                width = len(header) + self.choice([0, 0, 0, -1, 1])
                cells = [self.scalar, self.scalar, self.scalar, lambda: self.choice([*NAMES, ""])]
                rows.append([self.choice(cells)() for _ in range(width)])
        return [*rows, [self.word()]]


def assert_kept(folder: Folder, name: str, data, said: str) -> None:
    items = folder.items(name, data)
    records = [each for each in items if isinstance(each, Record)]
    held = repr([(each.title, each.text, each.metadata) for each in records])
    missing = set(WORD.findall(said)) - set(WORD.findall(held))
    for skip in (each for each in items if not isinstance(each, Record)):
        assert skip.by_rule and "empty columns" in skip.reason, said
        headers = (line for line in said.splitlines() if set(line.split(",")) & set(NAMES))
        missing -= set(WORD.findall(" ".join(headers)))
    assert missing == set(), said


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_table_loses_no_cell(folder: Folder, suffix: str) -> None:
    for seed in range(400 if suffix == "csv" else 40):
        grid = Words(seed).grid()
        csv.writer(text := io.StringIO()).writerows(grid)
        data = text.getvalue() if suffix == "csv" else xlsx({"S": grid})
        assert_kept(folder, f"a.{suffix}", data, text.getvalue())


def test_json_loses_no_value(folder: Folder) -> None:
    for seed in range(800):
        words = Words(seed)
        text = json.dumps(words.object(3) if seed % 3 else [words.object(2), words.object(2)])
        if WORD.search(text):
            assert_kept(folder, "a.json", text, text)


def test_the_fields_beside_a_list_are_a_document_and_paging_is_counted(folder: Folder) -> None:
    export = {"total": 1, "warning": "Drafts only", "items": [{"text": "a"}]}
    item, beside, paging = folder.items("plans.json", json.dumps(export))
    assert (item.text, beside.title, beside.text) == ("a", "plans", "warning: Drafts only")
    assert paging.by_rule
