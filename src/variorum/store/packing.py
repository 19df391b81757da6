"""How a revision's text becomes bytes: as it is, compressed, or as a delta against the next revision."""

from compression import zstd
from enum import IntEnum

from xxhash import xxh3_64_digest


class Packing(IntEnum):
    PLAIN = 0
    COMPRESSED = 1
    DELTA = 2


class DamagedError(Exception):
    """The stored bytes do not give the text that was written."""


# Below this, compressing saves a few hundred bytes and makes reading a chat several times slower.
_COMPRESS_FROM = 1024
# zstd refuses a shorter prefix.
_SHORTEST_BASE = 8
_OPTIONS: dict[int, int] = {zstd.CompressionParameter.compression_level: 5}
# Without it, a small edit to a text of a megabyte costs a hundred kilobytes. A short text's delta is smaller without.
_LONG_OPTIONS = _OPTIONS | {zstd.CompressionParameter.enable_long_distance_matching: 1}
_LONG_FROM = 32_000


def digest(data: bytes) -> int:
    """Checks each text that is read, and tells whether two texts are the same."""
    return int.from_bytes(xxh3_64_digest(data), signed=True)


def pack(data: bytes, base: bytes | None = None) -> tuple[int, bytes]:
    """With a `base`, the result may need it to be unpacked."""
    options = _OPTIONS if len(data) + len(base or b"") < _LONG_FROM else _LONG_OPTIONS
    if base is not None and len(base) >= _SHORTEST_BASE:
        prefix = zstd.ZstdDict(base, is_raw=True).as_prefix
        delta = zstd.compress(data, options=options, zstd_dict=prefix)
        if len(delta) < len(data):
            return Packing.DELTA.value, delta
    if len(data) < _COMPRESS_FROM:
        return Packing.PLAIN.value, data
    return Packing.COMPRESSED.value, zstd.compress(data, options=options)


def unpack(packing: int, body: bytes, expected: int, base: bytes = b"") -> bytes:
    try:
        if packing:
            prefix = zstd.ZstdDict(base, is_raw=True).as_prefix if packing == Packing.DELTA else None
            body = zstd.decompress(body, zstd_dict=prefix)
        if digest(body) == expected:
            return body
    except (zstd.ZstdError, ValueError, TypeError) as error:
        raise DamagedError from error
    raise DamagedError


def text(packing: int, body: bytes, expected: int) -> str | None:
    """Of a revision that is no delta. None if it is damaged."""
    try:
        return unpack(packing, body, expected).decode()
    except DamagedError:
        return None


def pack_reasoning(reasoning: str) -> bytes:
    return zstd.compress(reasoning.encode(), options={zstd.CompressionParameter.checksum_flag: 1})


def unpack_reasoning(body: bytes) -> str:
    try:
        return zstd.decompress(body).decode()
    except (zstd.ZstdError, ValueError, TypeError) as error:
        raise DamagedError from error
