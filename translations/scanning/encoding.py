"""Between a file's bytes and its text, with nothing lost either way."""

import codecs

from translations.errors import BadInput

# An encoding's name is a Python codec, with this suffix where the file starts with a byte order mark.
_MARKED = "-sig"
_MARKS = {
    "utf-8-sig": codecs.BOM_UTF8,
    "utf-32-le-sig": codecs.BOM_UTF32_LE,  # before UTF-16, whose mark starts the same
    "utf-32-be-sig": codecs.BOM_UTF32_BE,
    "utf-16-le-sig": codecs.BOM_UTF16_LE,
    "utf-16-be-sig": codecs.BOM_UTF16_BE,
}
_SAMPLE = 8192
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\v\f\r\x1a\x1b"))


def decode(data: bytes) -> tuple[str, str] | None:
    """The text and its encoding, or None for binary data. `encode` gives the same bytes back."""
    for encoding in _candidates(data):
        try:
            text = data[len(byte_order_mark(encoding)) :].decode(_codec(encoding))
        except UnicodeDecodeError:
            continue
        if not _is_binary(text):
            return text, encoding
    return None


def encode(text: str, encoding: str) -> bytes:
    try:
        return byte_order_mark(encoding) + text.encode(_codec(encoding))
    except UnicodeEncodeError as error:
        character = text[error.start]
        line = text.count("\n", 0, error.start) + 1
        raise BadInput(
            f"The character {character!r} (U+{ord(character):04X}) on line {line} "
            f"does not fit the file's encoding, {_codec(encoding)}."
        ) from None


def port_encoding(encoding: str) -> str:
    """The encoding of a changed file: its own, unless compilers cannot read that."""
    return "utf-8" if encoding.startswith(("utf-16", "utf-32")) else encoding


def byte_order_mark(encoding: str) -> bytes:
    return _MARKS.get(encoding, b"")


def byte_length(text: str, encoding: str) -> int:
    """The room that a piece of decoded text takes in its file."""
    return len(text.encode(_codec(encoding)))


def _codec(encoding: str) -> str:
    return encoding.removesuffix(_MARKED)


def _candidates(data: bytes) -> list[str]:
    found = [encoding for encoding, mark in _MARKS.items() if data.startswith(mark)]
    # Source code is mostly ASCII, so unmarked UTF-16 shows as a zero in every second byte.
    sample = data[:_SAMPLE] if data.find(0, 0, _SAMPLE) >= 0 else b""
    even, odd = sample[::2], sample[1::2]
    if odd.count(0) * 2 > len(odd):
        found.append("utf-16-le")
    if even.count(0) * 2 > len(even):
        found.append("utf-16-be")
    # Latin-1 takes any bytes, so Shift-JIS or GBK comments at least come back unharmed.
    return [*found, "utf-8", "cp1252", "latin-1"]


def _is_binary(text: str) -> bool:
    """Compilers put up with a stray control character, so a few do not make a file binary."""
    sample = text[:_SAMPLE]
    narrow = sample.encode("latin-1", "replace")
    return (len(narrow) - len(narrow.translate(None, _CONTROLS))) * 50 > len(sample)
