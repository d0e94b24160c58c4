"""Whether the users to whom `readable_by` opens a map can read a file themselves."""

import os
import struct
import sys
from contextlib import suppress
from pathlib import Path

READ, SEARCH = 4, 1
# The kinds of entry in a Linux access control list.
_USER, _OWNING_GROUP, _GROUP = 0x02, 0x04, 0x08


class MapReaders:
    """Everyone, or the members of the group of the map's folder."""

    def __init__(self, readable_by: str, map_root: Path) -> None:
        self.group = map_root.stat().st_gid if readable_by == "group" else None
        # Whoever reaches the map has passed through these folders already.
        self._folders = dict.fromkeys(map(str, map_root.parents), True)

    def can_read(self, path: str | Path) -> bool:
        if os.path.isdir(path) and not os.path.islink(path):
            return self._can_enter(str(path))
        return self._can_enter(os.path.dirname(path)) and self._permits(path, READ)

    def _can_enter(self, folder: str) -> bool:
        if folder not in self._folders:
            above = os.path.dirname(folder)
            is_reached = above == folder or self._can_enter(above)
            # Without the right to list a folder, its files' names are secret.
            self._folders[folder] = is_reached and self._permits(folder, READ | SEARCH)
        return self._folders[folder]

    def _permits(self, path: str | Path, rights: int) -> bool:
        """Whether every class of user that one of the map's readers may fall in has the rights."""
        try:
            status = os.lstat(path)
        except OSError:
            return False
        # With an access control list, the mode's group bits are the most that its entries grant.
        mask, others = status.st_mode >> 3, status.st_mode
        entries = _acl(path) or [(_OWNING_GROUP, mask, 0)]
        users = [granted & mask for kind, granted, _ in entries if kind == _USER]
        groups = {
            (status.st_gid if kind == _OWNING_GROUP else number): granted & mask
            for kind, granted, number in entries
            if kind in (_OWNING_GROUP, _GROUP)
        }
        classes = [groups[self.group]] if self.group in groups else [others, *groups.values()]
        return all(granted & rights == rights for granted in (*users, *classes))


def _acl(path: str | Path) -> list[tuple[int, int, int]]:
    """The kind, the rights and the user or group of each entry."""
    if sys.platform == "linux":
        with suppress(OSError):
            packed = os.getxattr(path, "system.posix_acl_access", follow_symlinks=False)
            return list(struct.iter_unpack("<HHI", packed[4:]))
    return []
