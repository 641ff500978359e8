"""Readers of pictures, that share no code with the program."""
import struct
import zlib

import numpy as np


def read_png(path):
    """Rows of pixels, each a list of its channels or its place in the palette. Every chunk's checksum must hold."""
    data, at, packed = path.read_bytes(), 8, b""
    while at < len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        assert struct.unpack_from(">I", data, at + 8 + length)[0] == zlib.crc32(data[at + 4:at + 8 + length])
        packed += data[at + 8:at + 8 + length] * (kind == b"IDAT")
        at += 12 + length
    width, height = struct.unpack_from(">II", data, 16)
    rows = np.frombuffer(zlib.decompress(packed), np.uint8).reshape(height, -1)
    filters, steps = rows[:, 0], rows[:, 1:].reshape(height, width, -1).astype(int)
    pixels = np.zeros((height + 1, width + 1, steps.shape[2]), int)
    # A pixel depends on those above it and to its left, so each diagonal can be undone at once.
    for diagonal in range(height + width - 1):
        y = np.arange(max(0, diagonal - width + 1), min(height, diagonal + 1))
        x = diagonal - y
        near = np.array([pixels[y + 1, x], pixels[y, x + 1], pixels[y, x]])
        paeth = np.choose(abs(near[0] + near[1] - near[2] - near).argmin(axis=0), near)
        guess = np.choose(filters[y, None], [0, near[0], near[1], (near[0] + near[1]) // 2, paeth])
        pixels[y + 1, x + 1] = (steps[y, x] + guess) % 256
    return pixels[1:, 1:]


def read_pfm(path):
    """Rows from the top."""
    _, size, _, pixels = path.read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    return np.frombuffer(pixels, "<f4").reshape(height, width)[::-1]
