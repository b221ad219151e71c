#!/usr/bin/env python3
"""Writes the example robot in Spine's other three forms: 4.2 JSON, and 4.2 and 4.3 binary.

It knows only what the robot uses.
"""

import json
import struct
from pathlib import Path

FOLDER = Path(__file__).parent
KINDS = ["ik", "transform", "path", "physics"]
MIXES = ["mixRotate", "mixX", "mixY", "mixScaleX", "mixScaleY", "mixShearY"]
INHERITS = ["normal", "onlyTranslation", "noRotationOrReflection", "noScale", "noScaleOrReflection"]
SEQUENCE_MODES = ["hold", "once", "loop", "pingpong", "onceReverse", "loopReverse", "pingpongReverse"]
TIMELINES = {
    "slots": {"attachment": 0, "rgba2": 3},
    "bones": {"rotate": 0, "translate": 1, "translatex": 2, "translatey": 3, "scale": 4},
    "path": {"position": 0},
    "physics": {"wind": 5},
}


def as_4_2(text):
    rig = json.loads(text)
    rig["skeleton"]["spine"] = "4.2.00"
    only_x = dict.fromkeys(MIXES, 0)
    for order, constraint in enumerate(rig.pop("constraints")):
        fields = {"target" if key in ("source", "slot") else key: value for key, value in constraint.items()}
        if fields.pop("properties", None):
            fields = only_x | fields
        rig.setdefault(fields.pop("type"), []).append({**fields, "order": order})
    linked = rig["skins"][1]["attachments"]["scarf"]["scarf"]
    linked["parent"] = linked.pop("source")
    for animation in rig["animations"].values():
        for keys in animation.get("transform", {}).values():
            keys[:] = [only_x | key for key in keys]
    return rig


def byte(*values):
    return bytes(map(int, values))


def varint(value):
    return byte(value) if value < 128 else byte(value & 127 | 128) + varint(value >> 7)


def floats(*values):
    return struct.pack(f">{len(values)}f", *values)


def fields(source, **defaults):
    return floats(*(source.get(name, default) for name, default in defaults.items()))


def string(text):
    return byte(0) if text is None else varint(len(text.encode()) + 1) + text.encode()


def counted(items):
    items = list(items)
    return varint(len(items)) + b"".join(items)


class Binary:
    def __init__(self, rig):
        self.rig, self.is_new, self.strings = rig, rig["skeleton"]["spine"].startswith("4.3"), []

    def since_4_3(self, data):
        return data if self.is_new else b""

    def ref(self, text):
        if text is not None and text not in self.strings:
            self.strings.append(text)
        return varint(0 if text is None else self.strings.index(text) + 1)

    def position(self, kind, name):
        if kind in KINDS and self.is_new:
            return [(each["type"], each["name"]) for each in self.rig["constraints"]].index((kind, name))
        return [each if kind == "events" else each["name"] for each in self.rig[kind]].index(name)

    def index(self, kind, name):
        return varint(self.position(kind, name))

    def bone(self, bone):
        inherit, length = byte(INHERITS.index(bone.get("inherit", "normal"))), fields(bone, length=0)
        return (
            string(bone["name"]) + (self.index("bones", bone["parent"]) if "parent" in bone else b"")
            + fields(bone, rotation=0, x=0, y=0, scaleX=1, scaleY=1, shearX=0, shearY=0)
            + (inherit + length if self.is_new else length + inherit) + byte(bone.get("skin", False))
        )

    def slot(self, slot):
        colours = slot.get("color", "ffffffff") + ("00" + slot["dark"] if "dark" in slot else "ffffffff")
        head = string(slot["name"]) + self.index("bones", slot["bone"])
        return head + bytes.fromhex(colours) + self.ref(slot.get("attachment")) + byte(slot.get("blend") == "additive")

    def constraint(self, kind, it):
        bones = counted(self.index("bones", name) for name in it.get("bones", []))
        target = it.get("target") or it.get("source") or it.get("slot") or it["bone"]
        target = self.index("slots" if kind == "path" else "bones", target)
        if kind == "ik":  # bends clockwise, stretches, and has a mix of 1
            return bones + target + byte(0b110100 if self.is_new else 0b101000)
        if kind == "transform":  # x drives x
            mapping = byte(1 << 5, 1) + floats(0) + byte(1, 1) + floats(0, 1, 1) + byte(0, 0b10)
            return bones + target + (mapping if self.is_new else byte(0, 0b100)) + floats(it["mixX"])
        if kind == "path":  # its position is a fraction
            head = bones + target + byte(0b10) if self.is_new else byte(False) + bones + target + byte(0b1)
            return head + fields(it, position=0, spacing=0, mixRotate=1, mixX=1, mixY=1)
        springs = fields(it, inertia=None, strength=None, damping=None, wind=0, gravity=0)
        return target + byte(0b1000) + floats(it["rotate"]) + byte(60) + springs + byte(0)

    def constraints(self):
        if not self.is_new:
            entry = lambda kind, it: string(it["name"]) + varint(it["order"]) + self.constraint(kind, it)
            return b"".join(counted(entry(kind, it) for it in self.rig[kind]) for kind in KINDS)
        code = lambda it: byte(["ik", "path", "transform", "physics"].index(it["type"]))
        return counted(string(it["name"]) + code(it) + self.constraint(it["type"], it) for it in self.rig["constraints"])

    def weighted(self, numbers):
        vertices, total = [], 0
        while numbers:
            count, *numbers = numbers
            vertices.append(counted(varint(numbers[at]) + floats(*numbers[at + 1 : at + 4]) for at in range(0, 4 * count, 4)))
            numbers, total = numbers[4 * count :], total + 1 + count
        return varint(len(vertices)) + self.since_4_3(varint(total)) + b"".join(vertices)

    def attachment(self, slot, it):
        kind = it.get("type", "region")
        if "vertexCount" in it:
            vertices = varint(it["vertexCount"]) + floats(*it["vertices"])
            if kind == "path":  # closed, and of constant speed
                return byte(4 | 0b110000) + vertices + floats(*it["lengths"])
            return (byte(6) + self.index("slots", it["end"]) if kind == "clipping" else byte(1)) + vertices
        # Bit 7 says that a region has a rotation, that a mesh has weights, and that a link follows timelines.
        image = byte({"region": 0, "mesh": 2, "linkedmesh": 3}[kind] | 0b10010000 | ("sequence" in it) << 6) + self.ref(it["path"])
        if "sequence" in it:
            image += byte(it["sequence"]["count"], 1, 0, 0)
        if kind == "region":
            return image + fields(it, rotation=0, x=0, y=0, scaleX=1, scaleY=1, width=None, height=None)
        if kind == "linkedmesh":
            return image + self.since_4_3(self.index("slots", slot)) + byte(0) + self.ref(it.get("source") or it["parent"])
        geometry = varint(it["hull"]) + self.weighted(it["vertices"]) + floats(*it["uvs"]) + byte(*it["triangles"])
        return image + geometry + self.since_4_3(counted([]))

    def attachments(self, skin):
        entries = lambda slot, keys: counted(self.ref(key) + self.attachment(slot, it) for key, it in keys.items())
        return counted(self.index("slots", slot) + entries(slot, keys) for slot, keys in skin.get("attachments", {}).items())

    def skin(self, skin):
        bones = counted(self.index("bones", name) for name in skin.get("bones", []))
        return string(skin["name"]) + bones + counted([]) * (1 if self.is_new else 4) + self.attachments(skin)

    def keys(self, name, keys):
        times = [fields(key, time=0) for key in keys]
        if name == "attachment":
            return counted(time + self.ref(key["name"]) for time, key in zip(times, keys))
        if name == "sequence":
            mode = lambda key: struct.pack(">i", SEQUENCE_MODES.index(key.get("mode", "hold")))
            return counted(time + mode(key) + fields(key, delay=0) for time, key in zip(times, keys))
        data = varint(len(keys)) + varint(sum(len(key.get("curve", [])) // 4 for key in keys))
        for time, key, before in zip(times, keys, [None, *keys]):
            curve = b"" if before is None else byte(2) + floats(*before["curve"]) if "curve" in before else byte(0)
            if name == "deform":
                data += time + curve + varint(len(key["vertices"])) + byte(0) + floats(*key["vertices"])
            elif name == "rgba2":
                data += time + bytes.fromhex(key["light"] + key["dark"]) + curve
            elif name == "transform":
                data += time + fields(key, **dict.fromkeys(MIXES, 0)) + curve
            else:
                data += time + (floats(key["value"]) if "value" in key else floats(key["x"], key["y"])) + curve
        return data

    def timelines(self, animation, kind):
        entries = lambda named: counted(byte(TIMELINES[kind][name]) + self.keys(name, keys) for name, keys in named.items())
        owner = lambda name: varint(self.position(kind, name) + (kind == "physics"))
        return counted(owner(name) + entries(named) for name, named in animation.get(kind, {}).items())

    def payload(self, event, text, has_audio):
        levels = fields(event, volume=None, balance=None) if has_audio else b""
        return varint(2 * event.get("int", 0)) + fields(event, float=0) + text + levels

    def animation(self, name, animation):
        transforms = animation.get("transform", {}).items()
        timelines = lambda named: counted(
            self.ref(key) + byte(name == "sequence") + self.keys(name, keys) for key in named for name, keys in named[key].items()
        )
        slots = lambda skin: counted(self.index("slots", slot) + timelines(named) for slot, named in skin.items())
        offsets = lambda key: counted(self.index("slots", it["slot"]) + varint(it["offset"]) for it in key.get("offsets", []))
        event = lambda key: self.payload(key, string(key.get("string")), "audio" in self.rig["events"][key["name"]])
        return b"".join([
            string(name), varint(0),
            self.timelines(animation, "slots"), self.timelines(animation, "bones"), counted([]),
            counted(self.index("transform", name) + self.keys("transform", keys) for name, keys in transforms),
            self.timelines(animation, "path"), self.timelines(animation, "physics"), self.since_4_3(counted([])),
            counted(self.index("skins", name) + slots(skin) for name, skin in animation.get("attachments", {}).items()),
            counted(fields(key, time=0) + offsets(key) for key in animation.get("drawOrder", [])), self.since_4_3(counted([])),
            counted(fields(key, time=0) + self.index("events", key["name"]) + event(key) for key in animation.get("events", [])),
        ])

    def file(self):
        rig, (default, *skins) = self.rig, self.rig["skins"]
        event = lambda it: self.payload(it, string(None) + string(it.get("audio")), "audio" in it)
        body = b"".join([
            counted(map(self.bone, rig["bones"])), counted(map(self.slot, rig["slots"])), self.constraints(),
            self.attachments(default), counted(map(self.skin, skins)),
            counted(string(name) + event(it) for name, it in rig["events"].items()),
            counted(self.animation(*each) for each in rig["animations"].items()),
        ])
        bounds = fields(rig["skeleton"], x=0, y=0, width=0, height=0, referenceScale=100)
        return bytes(8) + string(rig["skeleton"]["spine"]) + bounds + byte(False) + counted(map(string, self.strings)) + body


if __name__ == "__main__":
    text = (FOLDER / "../../examples/robot/robot.json").read_text()
    (FOLDER / "robot-4.2.json").write_text(json.dumps(as_4_2(text), separators=(",", ":")) + "\n")
    (FOLDER / "robot-4.2.skel").write_bytes(Binary(as_4_2(text)).file())
    (FOLDER / "robot-4.3.skel").write_bytes(Binary(json.loads(text)).file())
