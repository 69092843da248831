"""Pixels as small files. A figure's first picture is sent whole, and any other as the pixels that differ from it."""

import struct

import numpy as np
from isal import isal_zlib


def changed_pixels(pixels: np.ndarray, first: np.ndarray) -> tuple[np.ndarray, int, int]:
    """What to lay over `first` to make `pixels`, clear where they agree, and the column and row where it goes."""
    new, old = pixels.view(np.uint32)[..., 0], first.view(np.uint32)[..., 0]
    differs = new != old
    rows, columns = np.flatnonzero(differs.any(axis=1)), np.flatnonzero(differs.any(axis=0))
    if not rows.size:
        return np.zeros((1, 1, 4), np.uint8), 0, 0
    box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    return (new[box] * differs[box])[..., None].view(np.uint8), int(columns[0]), int(rows[0])


def png(pixels: np.ndarray) -> bytes:
    """Encode RGBA pixels. Unfiltered rows and ISA-L's deflate take a fifteenth of Pillow's quickest time."""
    height, width, _ = pixels.shape
    rows = np.pad(pixels.reshape(height, -1), ((0, 0), (1, 0)))
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0),
        b"IDAT" + isal_zlib.compress(rows.data, 1),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", isal_zlib.crc32(chunk)) for chunk in chunks
    )
