"""Finished chunks on disk, so that a killed run can go on where it stopped."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict
from importlib.metadata import distributions, version
from pathlib import Path
from typing import Self

import xxhash
from filelock import FileLock, Timeout

from ..errors import InputError
from ..formats.values import dump_values
from ..text.files import write_whole
from ..text.paths import PARTS_SUFFIX
from .chunks import Chunk
from .loading import PipelineSpec

_OWN_FILE = re.compile(r"[0-9a-f]{32}(\.todo)?|\.[0-9a-f]{16}\.tmp")
_CHECKSUM_BYTES = 16


def parts_folder(output: Path) -> Path:
    return Path(f"{output.resolve()}{PARTS_SUFFIX}")


def write_part(path: Path, content: bytes) -> None:
    with write_whole(path) as file:
        file.write(xxhash.xxh3_128_digest(content) + content)


def read_part(path: Path) -> bytes | None:
    """What `write_part` wrote, or None if the file is missing or damaged."""
    data = path.read_bytes() if path.exists() else b""
    checksum, content = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
    return content if checksum == xxhash.xxh3_128_digest(content) else None


class Parts:
    """A folder beside the `output`, with a file for each chunk. One run at a time may enter it.

    A part is named after its records, the `spec`, the files or the installed pipeline that this
    names, the format and our version.
    """

    def __init__(self, output: Path, spec: PipelineSpec, format_name: str) -> None:
        self.output = output
        self.folder = parts_folder(output)
        sources = [Path(source) for source in (spec.model, spec.inventory, spec.encoder) if source]
        files = sorted(f for source in sources for f in (source, *source.rglob("*")) if f.is_file())
        files = [f for f in files if not f.resolve().is_relative_to(self.folder)]
        stamps = [(file, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        installed = [package.read_text("RECORD") for package in distributions(name=spec.model)]
        scope = asdict(spec), format_name, stamps, installed, version("spacy-wsd-gcn")
        self._scope = repr(scope).encode()
        self._order: list[str] = []
        self._lock = FileLock(self.folder / ".lock", timeout=0)

    def __enter__(self) -> Self:
        if self.folder.is_file():
            raise InputError(f"{self.folder} is in the way of this output's parts. Rename it.")
        is_private = self.output.exists() and not self.output.stat().st_mode & 0o077
        self.folder.mkdir(mode=0o700 if is_private else 0o777, parents=True, exist_ok=True)
        try:
            self._lock.acquire()
        except Timeout:
            raise InputError(
                f"Another run is writing {self.output}. Wait for it, or choose another output."
            ) from None
        return self

    def __exit__(self, *_: object) -> None:
        # While the lock is held, no other run has the file. Windows removes it on release.
        with suppress(OSError):
            Path(self._lock.lock_file).unlink()
        self._lock.release()
        with suppress(OSError):
            self.folder.rmdir()

    def path_of(self, chunk: Chunk) -> Path:
        """The file for the part of a `chunk`."""
        content = dump_values([(record.text, record.extra, record.columns) for record in chunk])
        return self.folder / xxhash.xxh3_128_hexdigest(self._scope + content)

    def missing(self, chunks: Iterable[Chunk]) -> Iterator[Chunk]:
        """Note the order of all the `chunks`, and yield those that have no sound part yet."""
        for chunk in chunks:
            path = self.path_of(chunk)
            self._order.append(path.name)
            if read_part(path) is None:
                yield chunk

    def read(self) -> Iterator[bytes]:
        """Every part, in the order of the chunks."""
        for name in self._order:
            if (content := read_part(self.folder / name)) is None:
                raise InputError(f"{self.folder / name} is damaged. Run the same command again.")
            yield content

    def clear(self) -> None:
        """Delete the parts, and nothing else that the folder may hold."""
        for file in self.folder.iterdir():
            if _OWN_FILE.fullmatch(file.name):
                file.unlink(missing_ok=True)
