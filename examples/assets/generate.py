#!/usr/bin/env python3
"""Writes the examples' images and sounds into this folder.

An image is a function from a point to a colour, and a sound is a function from time to a sample.
The documents record each image's size and each sound's duration, so change those together.
"""

import random
import struct
import wave
import zlib
from collections.abc import Callable
from math import atan2, cos, exp, hypot, log, pi, sin, tau
from pathlib import Path

FOLDER = Path(__file__).parent
SAMPLE_RATE = 22050

Colour = tuple[float, ...]  # red, green, blue and perhaps alpha, each 0 to 255

CORAL: Colour = (255, 104, 96)
CRIMSON: Colour = (214, 58, 84)
WINE: Colour = (158, 38, 78)
GOLD: Colour = (255, 200, 87)


def ramp(start: float, end: float, value: float) -> float:
    """Rises smoothly from 0 at `start` to 1 at `end`."""
    t = min(1.0, max(0.0, (value - start) / (end - start)))
    return t * t * (3 - 2 * t)


def mix(a: Colour, b: Colour, t: float) -> Colour:
    return tuple(p + (q - p) * t for p, q in zip(a, b))


def white(alpha: float) -> Colour:
    """For images that the document tints."""
    return (255, 255, 255, 255 * alpha)


# Images. x and y run from -1 to 1, with y up.


def cape(x: float, y: float) -> Colour:
    """Cloth in three folds, with a scalloped gold hem."""
    above_hem = y + 0.98 - 0.12 * (1 - abs(cos(1.5 * pi * x)))
    cloth = mix(CRIMSON, WINE, ramp(0.42, 0.34, abs(cos(1.5 * pi * (x - 0.06))) + 0.2 * y))
    cloth = mix(cloth, WINE, ramp(0.1, 1.0, y))
    colour = mix(GOLD, cloth, ramp(0.1, 0.115, above_hem))
    return (*colour, 255 * ramp(0, 0.015, above_hem) * ramp(1, 0.98, abs(x)))


def plume(x: float, y: float) -> Colour:
    """Three curved feathers that fan out to the left from one quill."""
    colour, alpha = WINE, 0.0
    for shade, radius, sweep, width in ((WINE, 0.44, 2.8, 0.14), (CRIMSON, 0.61, 2.7, 0.18), (CORAL, 0.8, 2.55, 0.22)):
        dx, dy = x - (0.7 - radius), (y + 0.9) * 0.62  # from the centre of this feather's arc
        along = atan2(dy, dx) / sweep
        if 0 < along < 1:
            half_width = width * (0.3 * (1 - along) + 0.9 * sin(pi * along**1.25) ** 0.8)
            cover = ramp(0, 0.015, half_width - abs(hypot(dx, dy) - radius))
            colour, alpha = mix(colour, shade, cover if alpha else 1), max(alpha, cover)
    return (*colour, 255 * alpha)


def slash(x: float, y: float) -> Colour:
    """A crescent, thickest where the blade has just been."""
    radius, sweep = hypot(x, y), ramp(2.3, -0.5, atan2(y, x))
    inner = 0.98 - 0.42 * sweep
    body = ramp(0.99, 0.975, radius) * ramp(inner, inner + 0.015, radius)
    core = ramp(0, 0.015, radius - (0.98 - 0.2 * sweep))
    return white(body * (0.4 + 0.6 * core) * ramp(0, 0.2, sweep) * ramp(-0.6, -0.1, atan2(y, x)))


def star(x: float, y: float) -> Colour:
    return white(ramp(1, 0.95, abs(x) ** 0.58 + abs(y) ** 0.58))


def glow(x: float, y: float) -> Colour:
    return white(ramp(1, 0, hypot(x, y)) ** 2)


def swirl(x: float, y: float) -> Colour:
    """Three spiral arms, each with one sharp edge and one soft."""
    radius = hypot(x, y)
    across = (3 * atan2(y, x) / tau + 1.25 * log(radius)) % 1
    arm = ramp(0, 0.004 + 0.012 / radius, across) * ramp(0.8, 0, across)
    return white(arm * ramp(1, 0.55, radius) * ramp(0.02, 0.2, radius))


def write_png(name: str, width: int, height: int, colour_at: Callable[[float, float], Colour]) -> None:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = bytearray()
    for row in range(height):
        rows.append(0)  # no filter
        for column in range(width):
            rows.extend(map(round, colour_at((2 * column + 1) / width - 1, 1 - (2 * row + 1) / height)))
    header = struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)  # 8-bit RGBA
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows, 9)) + chunk(b"IEND", b"")
    (FOLDER / name).write_bytes(b"\x89PNG\r\n\x1a\n" + chunks)


# Sounds. t is in seconds.


def ping(t: float, hertz: float, decay: float) -> float:
    """A struck tone, silent before t = 0."""
    return sin(tau * hertz * t) * exp(-decay * t) if t > 0 else 0.0


def wind(t: float, hertz: float) -> float:
    """A band of noise around a pitch: forty detuned tones."""
    tones = random.Random(1)
    return sum(sin(tau * (hertz * t * 2 ** (2 * tones.random() - 1) + tones.random())) for _ in range(40)) / 9


def click(t: float) -> float:
    return ping(t, 660, 70) + 0.7 * ping(t - 0.03, 990, 50) + 0.2 * wind(t, 3000) * exp(-400 * t)


def step(t: float) -> float:
    return ping(t, 150 - 300 * t, 45) + 0.3 * wind(t, 900) * exp(-70 * t) + 0.08 * ping(t - 0.015, 2900, 60)


def swoosh(t: float) -> float:
    return wind(t, 1700 - 2200 * t) * ramp(0, 0.08, t) * ramp(0.26, 0.08, t) ** 2


def surge(t: float) -> float:
    """A breath in, then a thud and a rising chime."""
    breath = wind(t, 300 + 900 * t) * ramp(0, 0.2, t) * ramp(0.45, 0.2, t)
    chime = sum(ping(t - 0.2 - 0.05 * i, hertz, 7) for i, hertz in enumerate((440, 659, 880, 1109, 1319)))
    return 0.5 * breath + ping(t - 0.2, 82, 9) + 0.3 * chime


def write_wav(name: str, seconds: float, sample_at: Callable[[float], float]) -> None:
    times = [i / SAMPLE_RATE for i in range(round(seconds * SAMPLE_RATE))]
    # The short fades keep the ends from popping.
    samples = [sample_at(t) * ramp(0, 0.001, t) * ramp(seconds, seconds - 0.02, t) for t in times]
    gain = 0.8 * 32767 / max(map(abs, samples))
    with wave.open(str(FOLDER / name), "wb") as file:
        file.setnchannels(1)
        file.setsampwidth(2)
        file.setframerate(SAMPLE_RATE)
        file.writeframes(struct.pack(f"{len(samples)}h", *(round(s * gain) for s in samples)))


if __name__ == "__main__":
    write_png("cape.png", 160, 160, cape)
    write_png("plume.png", 208, 128, plume)
    write_png("slash.png", 256, 256, slash)
    write_png("star.png", 96, 96, star)
    write_png("glow.png", 96, 96, glow)
    write_png("swirl.png", 256, 256, swirl)
    write_wav("click.wav", 0.12, click)
    write_wav("step.wav", 0.1, step)
    write_wav("swoosh.wav", 0.26, swoosh)
    write_wav("surge.wav", 0.8, surge)
