"""Paints the robot's parts and packs them into an atlas.

A part is a stack of shapes, and a shape is a function from a point to its distance from the outline, negative inside.
Points are in skeleton units from the part's centre, with y up.
"""

import struct
import zlib
from math import cos, hypot, pi, sin

PIXELS_PER_UNIT = 2
PAGE_WIDTH, PAGE_HEIGHT = 512, 512
PADDING = 2

INK = (36, 38, 74)
SHELL, SHELL_SHADE, WHITE = (240, 244, 250), (198, 208, 230), (255, 255, 255)
STEEL, STEEL_SHADE = (140, 154, 194), (104, 116, 164)
TEAL, TEAL_SHADE, MINT = (52, 196, 190), (32, 152, 164), (150, 245, 220)
CORAL, CRIMSON, GOLD = (255, 104, 96), (214, 58, 84), (255, 200, 87)
VIOLET, SCREEN = (150, 110, 240), (26, 44, 72)


def box(width, height, radius, x=0, y=0):
    def distance(px, py):
        dx, dy = abs(px - x) - width / 2 + radius, abs(py - y) - height / 2 + radius
        return hypot(max(dx, 0), max(dy, 0)) + min(max(dx, dy), 0) - radius

    return distance


def disc(radius, x=0, y=0):
    return box(2 * radius, 2 * radius, radius, x, y)


def both(one, other):
    return lambda x, y: max(one(x, y), other(x, y))


def without(shape, hole):
    return lambda x, y: max(shape(x, y), -hole(x, y))


def solid(shape, colour, shade):
    """Outlined, and lit from the upper right."""
    return [(lambda x, y: shape(x, y) - 2, INK), (shape, shade), (both(shape, lambda x, y: shape(x - 3, y - 4)), colour)]


def eyes(shape):
    """Black on white, so that a slot's two colours paint the rim and the core."""
    pair = lambda x, y: shape(abs(x) - 16, y)
    return 64, 36, [(lambda x, y: pair(x, y) - 1.5, (0, 0, 0)), (lambda x, y: pair(x, y) + 0.5, WHITE)]


def scarf(colour, shade, stripe):
    cloth = without(box(92, 18, 4), lambda x, y: (x + 38 + abs(y)) * 0.7)
    stripes = both(cloth, lambda x, y: abs(abs(x + 20) - 6) - 2.5)
    return 100, 26, [*solid(cloth, colour, shade), (stripes, stripe)]


def collar(colour, shade):
    return 72, 24, [*solid(box(60, 14, 7, 2), colour, shade), *solid(disc(8, -25), colour, shade)]


def cone(x, y):
    return max(abs(x) * 0.92 + (y - 18) * 0.38, -18 - y)


# Each is a width, a height, and shapes with their colours from back to front.
PARTS = {
    "head": (128, 96, [
        *solid(box(120, 30, 8), TEAL, TEAL_SHADE),
        *solid(box(106, 84, 28), SHELL, SHELL_SHADE),
        (box(82, 58, 20, 5), INK), (box(77, 53, 18, 5), SCREEN),
        (both(without(disc(8, 8, -9), disc(5.5, 8, -9)), lambda x, y: y + 12), MINT),
        (box(9, 4, 2, -19, -13), CORAL), (box(9, 4, 2, 32, -13), CORAL),
    ]),
    "body": (88, 88, [
        *solid(box(80, 80, 24), SHELL, SHELL_SHADE),
        (box(42, 15, 5, 6, -26), INK), (disc(22, 6, 7), SCREEN),
    ]),
    "hat": (40, 56, [
        *solid(cone, VIOLET, VIOLET), (both(cone, lambda x, y: abs((y + 0.4 * x) % 13 - 6.5) - 2), GOLD),
        *solid(disc(4, 0, 19), CORAL, CORAL),
    ]),
    "porthole": (52, 52, [
        *solid(without(disc(22), disc(19)), STEEL, STEEL),
        (both(without(disc(14), disc(11)), lambda x, y: 4 - min(x, y)), (*WHITE, 170)),
    ]),
    "charge": (88, 48, [
        (lambda x, y: y - 18 - 2.5 * sin(x * pi / 11), MINT), (lambda x, y: y - 14 - 2.5 * cos(x * pi / 11), TEAL),
    ]),
    "eyes1": eyes(box(13, 22, 6.5)),
    "eyes2": eyes(box(15, 12, 6, 0, -2)),
    "eyes3": eyes(box(17, 4, 2, 0, -3)),
    "eyes-happy": eyes(both(without(disc(9, 0, -2), disc(4.5, 0, -2)), lambda x, y: -2 - y)),
    "scarf-red": scarf(CORAL, CRIMSON, GOLD),
    "scarf-violet": scarf(VIOLET, (110, 76, 204), WHITE),
    "collar-red": collar(CORAL, CRIMSON),
    "collar-violet": collar(VIOLET, (110, 76, 204)),
    "limb": (52, 20, [*solid(box(44, 11, 5.5), STEEL, STEEL_SHADE), *solid(disc(7, -16), TEAL, TEAL_SHADE)]),
    "hand": (32, 32, [*solid(box(9, 14, 4.5, -1, 8), SHELL, SHELL), *solid(box(23, 19, 9), SHELL, SHELL_SHADE)]),
    "foot": (48, 28, [*solid(both(box(40, 34, 15, 0, -7), box(60, 20, 0)), TEAL, TEAL_SHADE), (box(44, 5, 2, 0, -10), INK)]),
    "stalk": (40, 12, solid(box(34, 3, 1.5), STEEL, STEEL)),
    "bulb": (24, 24, [(disc(9), (0, 0, 0)), (disc(6.5, 0.5, 0.5), WHITE)]),
    "spark": (32, 32, [(disc(15 - ring), (*GOLD, 14)) for ring in range(10)] + [(disc(4), WHITE)]),
    "shadow": (64, 16, [(lambda x, y: (hypot(x / 4, y) - 7) * 2, (*INK, 110))]),
}


def paint(width, height, layers):
    """Rows of RGBA pixels with straight alpha."""

    def pixel(x, y):
        # A clear pixel takes the lowest layer's colour, so that filtering leaves no fringe.
        colour, alpha = layers[0][1][:3], 0.0
        for shape, (*paint, opacity) in ((shape, (*paint, 255)[:4]) for shape, paint in layers):
            cover = min(1, max(0, 0.5 - shape(x, y) * PIXELS_PER_UNIT)) * opacity / 255
            if cover:
                alpha += cover * (1 - alpha)
                colour = [old + (new - old) * cover / alpha for old, new in zip(colour, paint)]
        return (*map(round, colour), round(255 * alpha))

    centres = lambda size: [(index + 0.5) / PIXELS_PER_UNIT - size / 2 for index in range(size * PIXELS_PER_UNIT)]
    return [[pixel(x, -y) for x in centres(width)] for y in centres(height)]


def trim(rows):
    """The pixels within one of a visible pixel, and how many were cut from the left and from the bottom."""
    span = lambda seen: slice(max(0, seen.index(True) - 1), len(seen) - max(0, seen[::-1].index(True) - 1))
    down, across = (span([any(pixel[3] for pixel in line) for line in lines]) for lines in (rows, zip(*rows)))
    return [row[across] for row in rows[down]], across.start, len(rows) - down.stop


def png(rows):
    chunk = lambda kind, data: struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 6, 0, 0, 0)  # 8-bit RGBA
    data = b"".join(b"\0" + bytes(channel for pixel in row for channel in pixel) for row in rows)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(data, 9)) + chunk(b"IEND", b"")


def pack(page_name):
    """The atlas's text and its page. Each part goes as high as it can, and upright ones lie on their side."""
    page = [[(*INK, 0)] * PAGE_WIDTH for _ in range(PAGE_HEIGHT)]
    skyline = [0] * PAGE_WIDTH
    lines = [page_name, f"size: {PAGE_WIDTH}, {PAGE_HEIGHT}", "filter: Linear, Linear", f"scale: {PIXELS_PER_UNIT}"]
    for name, part in PARTS.items():
        whole = paint(*part)
        # A mesh samples its whole image.
        rows, left, bottom = (whole, 0, 0) if name.startswith("scarf") else trim(whole)
        width, height = len(rows[0]), len(rows)
        if height > width:
            rows = list(zip(*rows))[::-1]
        room = len(rows[0]) + PADDING
        y, x = min((max(skyline[x : x + room]), x) for x in range(PAGE_WIDTH - room))
        skyline[x : x + room] = [y + len(rows) + PADDING] * room
        for down, row in enumerate(rows):
            page[y + down][x : x + len(row)] = row
        lines += [name, f"  bounds: {x}, {y}, {width}, {height}"]
        lines += [f"  offsets: {left}, {bottom}, {len(whole[0])}, {len(whole)}"] + ["  rotate: 90"] * (height > width)
    return "\n".join(lines) + "\n", png(page)
