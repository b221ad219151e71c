#!/usr/bin/env python3
"""Writes the robot into this folder, as Spine 4.3 would export it: robot.json, robot.atlas and robot.png.

Bones and parts are placed in skeleton space, and turned into their parents' spaces here.
After a change, record the traces again: see tests/spine/README.md.
"""

import json
import sys
from math import cos, radians, sin
from pathlib import Path

sys.dont_write_bytecode = True
import art

bones, slots, parts, placed = [], [], {}, {}


def local(bone, x, y, angle=0):
    """A place in skeleton space, as seen from a bone."""
    origin_x, origin_y, turn = placed[bone]
    dx, dy, c, s = x - origin_x, y - origin_y, cos(radians(turn)), sin(radians(turn))
    place = {"x": dx * c + dy * s, "y": dy * c - dx * s, "rotation": (angle - turn + 180) % 360 - 180}
    return {key: round(value, 2) for key, value in place.items() if round(value, 2)}


def bone(name, parent, x, y, angle=0, **fields):
    placed[name] = (x, y, angle)
    bones.append({"name": name, **({"parent": parent, **local(parent, x, y, angle)} if parent else {}), **fields})


def chain(names, parent, x, y, angles, length):
    for name, angle in zip(names, angles):
        bone(name, parent, x, y, angle, length=length)
        parent, x, y = name, x + length * cos(radians(angle)), y + length * sin(radians(angle))


def slot(name, bone, attachment, **fields):
    slots.append({"name": name, "bone": bone, "attachment": name, **fields})
    parts[name] = {name: attachment}


def image(path, **fields):
    width, height, _ = art.PARTS[path + "1" * ("sequence" in fields)]
    return {"path": path, **fields, "width": width, "height": height}


def upright(name, bone, x, y, path=None, **fields):
    slot(name, bone, image(path or name, **local(bone, x, y)), **fields)


def polygon(kind, points, **fields):
    vertices = [round(value, 2) for point in points for value in point]
    return {"type": kind, **fields, "vertexCount": len(points), "vertices": vertices}


def scarf_mesh():
    """A strip of six quads. Each column is shared between the two bones nearest to it."""
    columns, (knot_x, knot_y, _) = 7, placed["scarf1"]
    ring = [(column, 0) for column in range(columns)] + [(column, 1) for column in reversed(range(columns))]
    index_of = {each["name"]: index for index, each in enumerate(bones)}
    uvs, vertices, triangles = [], [], []
    for column, row in ring:
        along = column / (columns - 1)
        uvs += [round(1 - along, 4), row]
        shares = [(f"scarf{link + 1}", 1 - abs(min(2, max(0, 3 * along - 0.5)) - link)) for link in range(3)]
        shares = [share for share in shares if share[1] > 0]
        vertices.append(len(shares))
        for name, weight in shares:
            place = local(name, knot_x + 6 - 100 * along, knot_y + 13 - 26 * row)
            vertices += [index_of[name], place.get("x", 0), place.get("y", 0), round(weight, 2)]
    for top in range(columns - 1):
        bottom = len(ring) - 1 - top
        triangles += [top, top + 1, bottom, top + 1, bottom - 1, bottom]
    return image("scarf-red", type="mesh", uvs=uvs, triangles=triangles, vertices=vertices, hull=len(ring))


def ripple(phase):
    """Deform offsets for the scarf: a wave that grows towards its end, given once for each of a vertex's bones."""
    mesh, offsets, at = parts["scarf"]["scarf"], [], 0
    for u in mesh["uvs"][::2]:
        count = mesh["vertices"][at]
        offsets += [0, round(7 * (1 - u) * sin(radians(phase + 400 * u)), 2)] * count
        at += 1 + 4 * count
    return offsets


def arm(side, **tint):
    slot(f"arm-{side}", f"arm-{side}", image("limb", x=15, scaleX=0.9), **tint)
    slot(f"forearm-{side}", f"forearm-{side}", image("limb", x=14, scaleX=0.85, scaleY=0.9), **tint)
    slot(f"hand-{side}", f"forearm-{side}", image("hand", x=33), **tint)


def leg(side, **tint):
    slot(f"thigh-{side}", f"thigh-{side}", image("limb", x=16), **tint)
    slot(f"shin-{side}", f"shin-{side}", image("limb", x=16), **tint)
    slot(f"foot-{side}", f"foot-{side}", image("foot", x=6, y=-2), **tint)


bone("root", None, 0, 0)
bone("shadow", "root", 0, 0)
bone("lift", "root", 0, 0)
bone("hip", "lift", 0, 78)
for side, x in (("near", -16), ("far", 16)):
    bone(f"foot-{side}", "lift", x, 14)
    chain([f"thigh-{side}", f"shin-{side}"], "hip", x, 78, [-75, -105], 33)
bone("body", "hip", 0, 78, 90, length=76)
bone("chest", "body", 6, 121)
bone("charge", "chest", 6, 121, inherit="noRotationOrReflection")
chain(["arm-near", "forearm-near"], "body", -34, 134, [-112, -88], 28)
chain(["arm-far", "forearm-far"], "body", 34, 134, [-66, -62], 28)
chain(["scarf1", "scarf2", "scarf3"], "body", -24, 156, [180] * 3, 30)
bone("head", "body", 0, 156, 90, length=84)
bone("eyes", "head", 10, 206)
bone("antenna", "head", -14, 240, 98, length=32)
bone("hat", "head", 22, 238, -14, skin=True)
bone("orbit", "root", 0, 196, 10)
bone("spark", "root", 0, 196)

FAR = {"color": "c4cce4ff"}
HANDLE = 0.5523  # of a radius, for a quarter of an ellipse
KNOTS = [((1, -HANDLE), (1, 0), (1, HANDLE)), ((HANDLE, 1), (0, 1), (-HANDLE, 1))]
ELLIPSE = [(sign * 92 * x, sign * 24 * y) for sign in (1, -1) for knot in KNOTS for x, y in knot]
WINDOW = [(20 * cos(radians(angle)), 20 * sin(radians(angle))) for angle in range(0, 360, 30)]
OUTLINE = [(-6, -42), (-6, 42), (76, 42), (90, 58), (164, 52), (164, -56), (90, -62), (76, -42)]

slot("shadow", "shadow", image("shadow", scaleX=2.1, scaleY=1.2))
slot("spark", "spark", image("spark"), blend="additive")
arm("far", **FAR)
leg("far", **FAR)
leg("near")
slot("scarf", "scarf1", scarf_mesh())
upright("body", "body", 0, 114)
slot("window", "chest", polygon("clipping", WINDOW, end="charge"))
slot("charge", "charge", image("charge", y=-13))
slot("porthole", "chest", image("porthole"))
slots.append({"name": "badge", "bone": "chest"})  # left empty for robot.obone's text
slot("stalk", "antenna", image("stalk", x=14))
slot("bulb", "antenna", image("bulb", x=34), color="ffc857ff", dark="d63a54")
upright("head", "head", 2, 200)
slot("eyes", "eyes", image("eyes", sequence={"count": 3}), color="d8fff4ff", dark="34c4be")
parts["eyes"]["happy"] = image("eyes-happy")
slot("hat", "hat", image("hat", y=20))
upright("collar", "body", 0, 155, "collar-red")
arm("near")
slot("orbit", "orbit", polygon("path", ELLIPSE, closed=True, lengths=[98.8, 197.6, 296.4, 395.2]))
slot("touch", "body", polygon("boundingbox", OUTLINE))

constraints = [
    *(
        {"type": "ik", "name": f"leg-{side}", "bones": [f"thigh-{side}", f"shin-{side}"], "target": f"foot-{side}",
         "bendPositive": False, "stretch": True}
        for side in ("near", "far")
    ),
    {"type": "transform", "name": "shadow", "bones": ["shadow"], "source": "head", "properties": {"x": {"to": {"x": {}}}},
     "mixX": 0.6},
    {"type": "path", "name": "orbit", "bones": ["spark"], "slot": "orbit", "position": 0.05},
    {"type": "physics", "name": "antenna", "bone": "antenna", "rotate": 1, "inertia": 0.6, "strength": 140, "damping": 0.9},
    *(
        {"type": "physics", "name": name, "bone": name, "rotate": 1, "inertia": 0.4, "strength": 60, "damping": 0.82,
         "wind": -4, "gravity": 14}
        for name in ("scarf1", "scarf2", "scarf3")
    ),
]

skins = [
    {"name": "default", "attachments": parts},
    {"name": "violet", "attachments": {
        "scarf": {"scarf": image("scarf-violet", type="linkedmesh", source="scarf")},
        "collar": {"collar": {**parts["collar"]["collar"], "path": "collar-violet"}},
    }},
    {"name": "party", "bones": ["hat"]},
]

# Animations. A row is a time, its values, and perhaps how to leave it.

SMOOTH, LINEAR, FAST_START, FAST_END = (0.37, 0, 0.63, 1), None, (0.33, 0.67, 0.67, 1), (0.33, 0, 0.67, 0.33)


def keys(*rows):
    split = lambda time, *rest: (time, rest, SMOOTH) if isinstance(rest[-1], (int, float)) else (time, rest[:-1], rest[-1])
    rows, result = [split(*row) for row in rows], []
    for (time, values, ease), following in zip(rows, rows[1:] + [None]):
        result.append({"time": time, **dict(zip(["value"] if len(values) == 1 else "xy", values))})
        if ease and following:
            spans = [span for pair in zip(values, following[1]) for span in [(time, following[0]), pair] * 2]
            result[-1]["curve"] = [round(a + (b - a) * part, 3) for (a, b), part in zip(spans, ease * len(values))]
    return result


def sway(seconds, *values):
    """Goes through the values at an even pace, and back to the first."""
    rows = [value if isinstance(value, tuple) else (value,) for value in (*values, values[0])]
    return keys(*((round(seconds * index / len(values), 3), *row) for index, row in enumerate(rows)))


def flutter(seconds, waves):
    times = range(4 * waves + 1)
    deform = [{"time": round(seconds * time / times[-1], 3), "vertices": ripple(90 * time)} for time in times]
    return {"default": {"scarf": {"scarf": {"deform": deform}}}}


def stride(centre, *, planted_first):
    """A foot slides back along the ground for half the cycle, and swings forward for the other half."""
    front, back, up = centre + 22, centre - 22, 0.4 if planted_first else 0
    across = [(0, front, LINEAR), (0.4, back), (0.8, front)] if planted_first else [(0, back), (0.4, front, LINEAR), (0.8, back)]
    swing = lambda *rows: keys(*((round(up + time, 2), value) for time, value in rows))
    return {
        "translatex": keys(*across),
        "translatey": swing((0, 0), (0.18, 16), (0.4, 0)),
        "rotate": swing((0, 0), (0.12, -22), (0.32, 12), (0.4, 0)),
    }


HAPPY = lambda start, end: {"attachment": [{"time": start, "name": "happy"}, {"time": end, "name": "eyes"}]}
TUCK = lambda turn: {
    "translatey": keys((0.2, 0), (0.46, 16), (0.72, 0)),
    "rotate": keys((0.18, 0), (0.32, turn), (0.72, 0)),
}
behind_to_front = [each["name"] for each in slots].index("orbit") - 1

animations = {
    "idle": {
        "bones": {
            "hip": {"translate": sway(2, (0, 0), (1, -4))},
            "body": {"rotate": sway(2, 1, -1.5)},
            "head": {"rotate": sway(2, -2, 3)},
            "arm-near": {"rotate": sway(2, 2, -5)},
            "arm-far": {"rotate": sway(2, -3, 5)},
        },
        "attachments": flutter(2, 1),
    },
    "walk": {
        "bones": {
            "hip": {"translatey": sway(0.8, -7, -1, -7, -1)},
            "body": {"rotate": sway(0.8, -7, -4, -7, -4)},
            "head": {"rotate": sway(0.8, 5, 1, 5, 1)},
            "foot-near": stride(6, planted_first=True),
            "foot-far": stride(-6, planted_first=False),
            "arm-near": {"rotate": sway(0.8, -22, 40)},
            "forearm-near": {"rotate": sway(0.8, 0, 30)},
            "arm-far": {"rotate": sway(0.8, 22, -40)},
            "forearm-far": {"rotate": sway(0.8, 45, 10)},
        },
        "physics": {name: {"wind": keys((0, -22))} for name in ("scarf1", "scarf2", "scarf3")},
        "attachments": flutter(0.8, 1),
        "events": [{"time": 0, "name": "footstep", "string": "near"}, {"time": 0.4, "name": "footstep", "string": "far"}],
    },
    "jump": {
        "slots": {"eyes": HAPPY(0.18, 0.8)},
        "bones": {
            "lift": {"translatey": keys((0.18, 0, FAST_START), (0.46, 84, FAST_END), (0.74, 0))},
            "hip": {"translatey": keys((0, 0), (0.12, -20), (0.22, 2), (0.72, 0, FAST_START), (0.82, -18), (1, 0))},
            "body": {
                "rotate": keys((0, 0), (0.12, -10), (0.36, 5), (0.82, -7), (1, 0)),
                "scale": keys((0, 1, 1), (0.12, 0.94, 1.05), (0.24, 1.06, 0.95), (0.46, 1, 1)),
            },
            "foot-near": TUCK(-28),
            "foot-far": TUCK(-14),
            "arm-near": {"rotate": keys((0, 0), (0.12, 18), (0.4, -78), (0.82, -12), (1, 0))},
            "arm-far": {"rotate": keys((0, 0), (0.12, -18), (0.4, 76), (0.82, 12), (1, 0))},
        },
        "transform": {"shadow": [{"mixX": 0.6}, {"time": 0.46, "mixX": 0}, {"time": 1, "mixX": 0.6}]},
        "events": [{"time": 0.74, "name": "footstep", "string": "both"}],
    },
    "wave": {
        "slots": {"eyes": HAPPY(0.1, 1.2)},
        "bones": {
            "head": {"rotate": keys((0, 0), (0.3, 9), (1.1, 7), (1.4, 0))},
            "arm-far": {"rotate": keys((0, 0), (0.28, 72), (1.1, 66), (1.4, 0))},
            "forearm-far": {"rotate": keys((0, 0), (0.3, 60), (0.5, 10), (0.7, 60), (0.9, 10), (1.1, 55), (1.4, 0))},
        },
        "events": [
            {"time": 0.3, "name": "beep", "int": 1, "volume": 0.5, "balance": -0.25},
            {"time": 0.7, "name": "beep", "int": 2, "volume": 0.75, "balance": 0.5},
        ],
    },
    "hum": {
        "slots": {"bulb": {"rgba2": [
            {"time": time, "light": light, "dark": dark}
            for time, light, dark in ((0, "ffc857ff", "d63a54"), (1.5, "fffbe0ff", "ff9650"), (3, "ffc857ff", "d63a54"))
        ]}},
        "bones": {"charge": {"translatex": keys((0, -22, LINEAR), (3, 22)), "translatey": sway(3, -3, 4)}},
        "path": {"orbit": {"position": keys((0, 0, LINEAR), (3, 1))}},
        "attachments": {"default": {"eyes": {"eyes": {"sequence": [
            {"time": 0},
            {"time": 2.2, "mode": "once", "delay": 0.04},
            {"time": 2.34, "mode": "onceReverse", "delay": 0.04},
        ]}}}},
        "drawOrder": [{"time": 0}, {"time": 1.5, "offsets": [{"slot": "spark", "offset": behind_to_front}]}],
    },
}

ROBOT = {
    "skeleton": {"spine": "4.3.00", "x": -130, "y": -16, "width": 260, "height": 396},
    "bones": bones,
    "slots": slots,
    "constraints": constraints,
    "skins": skins,
    "events": {"footstep": {}, "beep": {"audio": "../assets/click.wav", "volume": 0.5, "balance": 0}},
    "animations": animations,
}


def layout(value, indent=""):
    """JSON with a line for whatever is short or is a list of numbers."""
    flat, inner = json.dumps(value), indent + "  "
    if len(flat) < 130 or isinstance(value, list) and not isinstance(value[0], dict):
        return flat
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + layout(entry, inner) for entry in value) + f"\n{indent}]"
    return "{\n" + ",\n".join(f'{inner}"{key}": {layout(entry, inner)}' for key, entry in value.items()) + f"\n{indent}}}"


if __name__ == "__main__":
    folder = Path(__file__).parent
    atlas, page = art.pack("robot.png")
    (folder / "robot.json").write_text(layout(ROBOT) + "\n")
    (folder / "robot.atlas").write_text(atlas)
    (folder / "robot.png").write_bytes(page)
