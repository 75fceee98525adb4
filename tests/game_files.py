"""Writes Neverwinter Nights character files, from BioWare's description of the Generic File Format.

A struct is a dict, whose key `id` is its struct id. A number is written in the smallest type that holds it, bytes are a
resource's name, a string is a string, a `Localised` is text by language, and a list holds structs.
"""

from struct import pack

from dicefight.files.grids.reading import Upload

FIGHTER, MONK, PALADIN, ROGUE, SORCERER, WIZARD, GIANT_CLASS, DISCIPLE = 4, 5, 6, 8, 9, 10, 22, 37
DWARF, ELF, HALFLING, HUMAN, GIANT = 0, 1, 3, 6, 18
RIGHT_HAND, LEFT_HAND, CHEST = 0x10, 0x20, 0x2
FIREBALL, HASTE, MAGIC_MISSILE, SUMMON_CREATURE_III = 58, 78, 107, 176


class Localised(dict):
    pass


class _Writer:
    def __init__(self):
        self.structs, self.fields, self.labels = [], [], []
        self.data, self.field_indices, self.list_indices = b"", b"", b""

    def struct(self, values):
        self.structs.append(None)
        index = len(self.structs) - 1
        fields = [self.field(label, value) for label, value in values.items() if label != "id" and value is not None]
        first = fields[0] if len(fields) == 1 else len(self.field_indices)
        self.field_indices += pack(f"<{len(fields)}I", *fields) * (len(fields) > 1)
        self.structs[index] = pack("<3I", values.get("id", 0), first, len(fields))
        return index

    def field(self, label, value):
        if label not in self.labels:
            self.labels.append(label)
        kind, held = self.value(value)
        self.fields.append(pack("<2I", kind, self.labels.index(label)) + held)
        return len(self.fields) - 1

    def value(self, value):
        if isinstance(value, int):
            return (5 if value < 0 else 0 if value < 256 else 2 if value < 65536 else 4), pack("<i", value)
        if isinstance(value, list):
            items = [self.struct(each) for each in value]
            at, self.list_indices = (
                len(self.list_indices),
                self.list_indices + pack(f"<{len(items) + 1}I", len(items), *items),
            )
            return 15, pack("<I", at)
        if isinstance(value, Localised):
            texts = b"".join(pack("<2I", 2 * language, len(text)) + text for language, text in value.items())
            kind, data = 12, pack("<IiI", 8 + len(texts), -1, len(value)) + texts
        elif isinstance(value, bytes):
            kind, data = 11, bytes([len(value)]) + value
        else:
            kind, data = 10, pack("<I", len(value)) + value.encode("cp1252")
        at, self.data = len(self.data), self.data + data
        return kind, pack("<I", at)


def gff(signature, root):
    writer = _Writer()
    writer.struct(root)
    labels = [label.encode().ljust(16, b"\0") for label in writer.labels]
    tables = [(b"".join(each), len(each)) for each in (writer.structs, writer.fields, labels)]
    tables += [(each, len(each)) for each in (writer.data, writer.field_indices, writer.list_indices)]
    header, offset = signature + b" V3.2", 56
    for data, count in tables:
        header, offset = header + pack("<2I", offset, count), offset + len(data)
    return header + b"".join(data for data, _ in tables)


def level(character_class, levels, **lists):
    return {"Class": character_class, "ClassLevel": levels, **lists}


def feats(*numbers):
    return [{"Feat": each} for each in numbers]


def item(slot, base=16, *properties):
    """Each property is its number, its subtype and its amount."""
    listed = [dict(zip(("PropertyName", "Subtype", "CostValue"), each, strict=True)) for each in properties]
    return {"id": slot, "BaseItem": base, "PropertiesList": listed}


def _creature(name, fields):
    first, _, last = name.encode("cp1252").partition(b" ")
    return {
        "FirstName": Localised({0: first}),
        "LastName": Localised({0: last}),
        **dict.fromkeys(("Str", "Dex", "Con", "Int", "Wis", "Cha"), 10),
        "Race": HUMAN,
        "Subrace": "",
        "GoodEvil": 50,
        "LawfulChaotic": 50,
        "ClassList": [level(FIGHTER, 1)],
        **fields,
    }


def bic(name="Ana", **fields):
    stored = {"CreatureSize": 3, "FortSaveThrow": 2, "RefSaveThrow": 0, "WillSaveThrow": 0}
    return Upload(gff(b"BIC", _creature(name, stored | fields)), f"{name.lower()}.bic")


def utc(name="Ogre", **fields):
    return Upload(gff(b"UTC", _creature(name, fields)), f"{name.lower()}.utc")


def party_and_monster():
    """A paladin, a sorcerer who can summon, and an ogre."""
    known = {"KnownList1": [{"Spell": MAGIC_MISSILE}], "KnownList3": [{"Spell": SUMMON_CREATURE_III}]}
    worn = [item(RIGHT_HAND, 1), item(LEFT_HAND, 56), item(CHEST, 16, (0, 0, 4))]
    return [
        bic("Ana Stormwind", Str=16, Con=14, ClassList=[level(PALADIN, 5)], Equip_ItemList=worn, FeatList=feats(2003)),
        bic("Ilyra", Race=ELF, Con=16, Cha=18, ClassList=[level(SORCERER, 6, **known)]),
        utc("Ogre", Race=GIANT, Str=21, Con=12, ClassList=[level(GIANT_CLASS, 4)]),
    ]
