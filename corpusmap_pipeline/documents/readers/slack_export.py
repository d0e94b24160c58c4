"""The layout of Slack's export: listings at its root, and a folder of days for each channel."""

import os
import re
from pathlib import Path

LISTINGS = ("users.json", "channels.json", "groups.json", "dms.json", "mpims.json")
DAY = re.compile(r"\d{4}-\d\d-\d\d\.json")


def companions(path: Path) -> list[Path]:
    """The other files whose bytes affect how this one is read. None of them is a link."""
    if not DAY.fullmatch(path.name):
        return []
    return listings_in(path.parent.parent)


def listings_in(root: Path) -> list[Path]:
    found = (root / name for name in LISTINGS)
    return [each for each in found if os.path.isfile(each) and not each.is_symlink()]  # noqa: PTH113
