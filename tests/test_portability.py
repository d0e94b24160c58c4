"""What differs on Windows, played on this system."""

import ntpath
import os
from pathlib import Path
from types import SimpleNamespace

from sites import NOTES, plain_files

from corpusmap_pipeline import open_map, paths


def test_a_path_is_relative_within_a_drive_and_absolute_across_drives(monkeypatch):
    monkeypatch.setattr(paths, "os", SimpleNamespace(path=ntpath, sep="\\"))
    assert paths.relative(r"C:\work\notes", r"C:\work\map") == "../notes"
    assert paths.relative(r"D:\exports\notes", r"C:\work\map") == "D:/exports/notes"
    assert paths.relative(r"\\files\share\notes", r"C:\map") == "//files/share/notes"


def test_a_map_on_another_drive_builds_refreshes_and_answers(site, tmp_path, monkeypatch):
    drive, relpath = tmp_path / "drive", os.path.relpath

    def within_a_drive(path, start=os.curdir):
        if len({Path(os.path.abspath(each)).is_relative_to(drive) for each in (path, start)}) > 1:
            raise ValueError("path is on mount 'C:', start on mount 'D:'")
        return relpath(path, start)

    monkeypatch.setattr(os.path, "relpath", within_a_drive)
    site.map = drive / "map"
    site.refresh()
    assert site.refresh()["files written"] == 0
    opened = open_map(site.map)
    assert len(opened.table("documents")) == len(NOTES)
    assert set(opened.table("documents")["path"]) <= plain_files(site.map).keys()
    assert opened.search("Who approved the loan?", entity="Priya Raman").hits
