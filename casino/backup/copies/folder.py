"""A target that is a folder of this machine's, such as a mounted share or a second disk."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from casino.backup.copies.names import UNFINISHED
from casino.backup.copies.store import Store
from casino.backup.files import sync_folder
from casino.refusals import Invalid

BLOCK_DEVICES, NAMED_DEVICES = Path("/sys/dev/block"), Path("/sys/class/block")
FSTAB, MOUNTS = Path("/etc/fstab"), Path("/proc/self/mounts")
# Memory, and a container's own files.
NO_DISK = ("tmpfs", "ramfs", "devtmpfs", "overlay")


class Mount(NamedTuple):
    source: str
    point: Path
    kind: str
    options: str


class Folder(Store):
    @property
    def path(self) -> Path:
        return Path(self.target.url)

    def open(self) -> None:
        # It is never made, for that would be on the disk beneath a share that is not mounted.
        if not self.path.is_dir():
            raise Invalid(f"There is no folder {self.path}. Make it, or mount its disk.", field="folder")

    def close(self) -> None:
        pass

    def names(self) -> list[str]:
        return [path.name for path in self.path.iterdir()]

    def write(self, name: str, stream: BinaryIO, size: int) -> None:
        unfinished = self.path / f"{name}{UNFINISHED}"
        try:
            with os.fdopen(os.open(unfinished, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
                for chunk in self.chunks(stream):
                    file.write(chunk)
                    # As it goes, so that a slow disk is not taken for one that hangs.
                    file.flush()
                    os.fsync(file)
            unfinished.rename(self.path / name)
        finally:
            with suppress(OSError):
                unfinished.unlink()
        sync_folder(self.path)

    def read(self, name: str, most: int | None = None) -> Iterator[bytes]:
        with (self.path / name).open("rb") as file:
            if hasattr(os, "posix_fadvise"):
                # From the disk, and not from this machine's memory of what it wrote.
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            yield from self.chunks(file, most)

    def remove(self, name: str) -> None:
        (self.path / name).unlink(missing_ok=True)


def require_apart(folder: Path, home: Path) -> None:
    folder = folder.resolve()
    if folder.is_relative_to(home.resolve()):
        raise Invalid(
            f"That folder is inside Pitbook's home, {home}, and would be lost with it.", field="folder"
        )
    for point in (mount.point for mount in _mounts(FSTAB) if "bind" not in mount.options):
        if folder.is_relative_to(point) and not os.path.ismount(point):
            raise Invalid(f"Nothing is mounted at {point} just now. Mount it first.", field="folder")


def shares_disk(folder: Path, other: Path) -> bool:
    """Whether the folder is on no disk but the other's."""
    other = next(path for path in (other, *other.parents) if path.exists())
    return _mount_of(folder).kind in NO_DISK or not _disks_of(folder).isdisjoint(_disks_of(other))


def _mounts(table: Path) -> list[Mount]:
    try:
        lines = [line.split() for line in table.read_text(errors="replace").splitlines()]
    except OSError:
        return []
    return [
        Mount(words[0], Path(words[1].replace(r"\040", " ")), words[2], words[3])
        for words in lines
        if len(words) > 3 and words[0][0] != "#" and words[1].startswith("/")
    ]


def _mount_of(path: Path) -> Mount:
    """The deepest, and of several at one point the last."""
    path = path.resolve()
    above = [mount for mount in reversed(_mounts(MOUNTS)) if path.is_relative_to(mount.point)]
    return max(above, key=lambda mount: len(mount.point.parts), default=Mount("", path, "", ""))


def _disks_of(path: Path) -> set[Path]:
    mount = _mount_of(path)
    # Each dataset or subvolume of these has a device number of its own, which is no disk's.
    if mount.kind == "zfs":
        return {Path(mount.source.partition("/")[0])}
    if mount.kind == "btrfs":
        return disks_beneath((NAMED_DEVICES / Path(mount.source).resolve().name).resolve())
    device = path.stat().st_dev
    return disks_beneath((BLOCK_DEVICES / f"{os.major(device)}:{os.minor(device)}").resolve())


def disks_beneath(device: Path) -> set[Path]:
    """Linux says which disk a partition or a volume is on. Elsewhere a file system stands for its disk."""
    if (device / "partition").exists():
        return disks_beneath(device.parent)
    return {disk for part in device.glob("slaves/*") for disk in disks_beneath(part.resolve())} or {device}
