"""A file to import, unpacked, which can be read more than once."""

import gzip
import io
import shutil
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import PurePath
from tempfile import TemporaryFile
from typing import IO, Any

from django.utils.translation import gettext as _

from crawl.imports import limits
from crawl.imports.report import FileError


@dataclass
class File:
    name: str
    content: IO[bytes]
    max_unpacked: int
    # Why its end is missing, if it is.
    damage: FileError | None = None

    @property
    def path(self) -> PurePath:
        path = PurePath(self.name)
        return PurePath(path.stem) if path.suffix.lower() == ".gz" else path

    def open(self) -> io.BufferedReader:
        return io.BufferedReader(_Cursor(self.content), 1 << 16)

    def text(self, encoding: str) -> IO[str]:
        # Bad bytes are escaped so that they cost their own row only.
        return io.TextIOWrapper(self.open(), encoding, "surrogateescape")

    def whole(self) -> bytes:
        if self.open().seek(0, io.SEEK_END) > limits.MAX_DOCUMENT_BYTES:
            raise too_large(limits.MAX_DOCUMENT_BYTES)
        return self.open().read()

    def check_unpacking(self, packed: int, unpacked: int) -> None:
        if unpacked > max(limits.FREELY_UNPACKED_BYTES, packed * limits.MAX_PACKING_RATIO):
            raise FileError(
                _("unpacks to more than %d times its size, as no real archive does")
                % limits.MAX_PACKING_RATIO
            )
        if unpacked > self.max_unpacked:
            raise too_large(self.max_unpacked)


def too_large(limit: int) -> FileError:
    return FileError(_("holds more than %d MB; split it") % (limit // 1_000_000))


@contextmanager
def unpacked(name: str, stream: IO[bytes], max_bytes: int) -> Iterator[File]:
    with ExitStack() as scratch:
        if not stream.seekable():
            pipe, stream = stream, scratch.enter_context(TemporaryFile())
            shutil.copyfileobj(pipe, stream)
        file = File(name, stream, max_bytes)
        if file.open().read(2) == b"\x1f\x8b":
            packed, file.content = file.open(), scratch.enter_context(TemporaryFile())
            _gunzip(packed, file)
        yield file


def _gunzip(packed: IO[bytes], file: File) -> None:
    try:
        with gzip.open(packed) as stream:
            while chunk := stream.read1(1 << 20):
                file.content.write(chunk)
                file.check_unpacking(packed.tell(), file.content.tell())
    except EOFError:
        file.damage = FileError(_("is cut short; only the rows before the cut were read"))
    except (zlib.error, gzip.BadGzipFile) as error:
        raise FileError(_("is damaged (%s)") % error) from error


class _Cursor(io.RawIOBase):
    """A position of its own in a shared file."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._file.seek(self._position)
        self._position = self._file.seek(offset, whence)
        return self._position

    def readinto(self, buffer: Any) -> int:
        self._file.seek(self._position)
        data = self._file.read(len(buffer))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)
