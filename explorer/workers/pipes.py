"""Messages over a worker's standard input and output: a length, then that many bytes.

The pipes are unbuffered, since a buffer's lock would be left held in a forked child and at exit.
"""

from io import FileIO

_LENGTH_BYTES = 8


def send(pipe: FileIO, message: bytes) -> None:
    rest = memoryview(len(message).to_bytes(_LENGTH_BYTES) + message)
    while rest:
        rest = rest[pipe.write(rest) :]


def receive(pipe: FileIO) -> bytearray:
    """Raises EOFError once the other process has gone."""
    return _read(pipe, int.from_bytes(_read(pipe, _LENGTH_BYTES)))


def _read(pipe: FileIO, size: int) -> bytearray:
    data = bytearray(size)
    rest = memoryview(data)
    while rest:
        if not (count := pipe.readinto(rest)):
            raise EOFError
        rest = rest[count:]
    return data
