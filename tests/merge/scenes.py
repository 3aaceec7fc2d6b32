"""A small model of a scene that is edited and saved as Unity does, with none of our code."""

import copy
from dataclasses import dataclass, field

HEAD = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
SCRIPT, PREFAB = "a" * 32, "b" * 32
ROOTS = 9223372036854775807


@dataclass
class Thing:
    """A GameObject with a Transform at the next id, or an instance with its stub at the next id."""

    name: str
    parent: int = 0
    position: tuple = (0, 0, 0)
    components: dict = field(default_factory=dict)
    overrides: dict | None = None


def listing(key, items, indent="  "):
    return f"{indent}{key}:" + ("".join(f"\n{indent}- {each}" for each in items) or " []") + "\n"


def ref(id):
    return f"{{fileID: {id}}}"


def source(id):
    return f"{{fileID: {id}, guid: {PREFAB}, type: 3}}"


class Scene:
    """`things` is in sibling order. `era` is 2017, 2020 or 2022, the formats that differ."""

    def __init__(self, era=2022):
        self.era = era
        self.things = {}

    def copy(self):
        return copy.deepcopy(self)

    def add(self, id, name, parent=0, *, instance=False):
        self.things[id] = Thing(name, parent, overrides={} if instance else None)
        return self

    def attach(self, owner, id, kind="MonoBehaviour", **fields):
        self.things[owner].components[id] = {"kind": kind, **fields}
        return self

    def change(self, id, **values):
        """Set a thing's attributes, or a component's fields."""
        if id in self.things:
            vars(self.things[id]).update(values)
        else:
            self.components()[id].update(values)
        return self

    def move(self, id, parent):
        """Make it the last child of a parent."""
        self.things[id] = self.things.pop(id)
        return self.change(id, parent=parent)

    def delete(self, id):
        gone = self.subtree(id) if id in self.things else []
        self.things = {key: each for key, each in self.things.items() if key not in gone}
        for thing in self.things.values():
            thing.components.pop(id, None)
        for component in self.components().values():
            if component.get("target") in gone:
                component["target"] = 0
        return self

    def children(self, parent):
        return [id for id, each in self.things.items() if each.parent == parent]

    def subtree(self, id):
        return [id, *(each for child in self.children(id) for each in self.subtree(child))]

    def components(self):
        return {id: each for thing in self.things.values() for id, each in thing.components.items()}

    def text(self):
        documents = {3: "--- !u!104 &3\nRenderSettings:\n  m_Fog: 0\n"}
        for id, thing in self.things.items():
            is_plain = thing.overrides is None
            documents |= self._game_object(id, thing) if is_plain else self._instance(id, thing)
        if self.era >= 2022:
            roots = [id + (self.things[id].overrides is None) for id in self.children(0)]
            documents[ROOTS] = f"--- !u!1660057539 &{ROOTS}\nSceneRoots:\n"
            documents[ROOTS] += listing("m_Roots", map(ref, roots))
        return HEAD + "".join(documents[id] for id in sorted(documents))

    def _links(self, target="{fileID: 0}", instance=0):
        if self.era < 2018:
            return f"  m_PrefabParentObject: {target}\n  m_PrefabInternal: {ref(instance)}\n"
        return f"  m_CorrespondingSourceObject: {target}\n  m_PrefabInstance: {ref(instance)}\n"

    def _game_object(self, id, thing):
        listed = [f"component: {ref(each)}" for each in (id + 1, *thing.components)]
        order = self.children(thing.parent).index(id)
        documents = {
            id: f"--- !u!1 &{id}\nGameObject:\n{self._links()}"
            f"{listing('m_Component', listed)}  m_Name: {thing.name}\n",
            id + 1: f"--- !u!4 &{id + 1}\nTransform:\n{self._links()}  m_GameObject: {ref(id)}\n"
            "  m_LocalRotation: {x: 0, y: 0, z: 0, w: 1}\n"
            + "  m_LocalPosition: {{x: {}, y: {}, z: {}}}\n".format(*thing.position)
            + ("  m_ConstrainProportionsScale: 0\n" if self.era >= 2022 else "")
            + listing("m_Children", [ref(each + 1) for each in self.children(id)])
            + f"  m_Father: {ref(thing.parent and thing.parent + 1)}\n"
            + ("" if self.era >= 2022 else f"  m_RootOrder: {order}\n")
            + "  m_LocalEulerAnglesHint: {x: 0, y: 0, z: 0}\n",
        }
        for key, component in thing.components.items():
            fields = dict(component)
            kind = fields.pop("kind")
            text = f"--- !u!{114 if kind == 'MonoBehaviour' else 54} &{key}\n{kind}:\n"
            text += f"  m_GameObject: {ref(id)}\n"
            if kind == "MonoBehaviour":
                guid = fields.pop("script", SCRIPT)
                text += f"  m_Script: {{fileID: 11500000, guid: {guid}, type: 3}}\n"
            for name, value in fields.items():
                value = ref(value and value + 1) if name == "target" else value
                text += f"  {name}:{'' if str(value).startswith(chr(10)) else ' '}{value}\n"
            documents[key] = text
        return documents

    def _instance(self, id, thing):
        values = {(1, "m_Name"): thing.name}
        values |= {
            (2, f"m_LocalPosition.{axis}"): thing.position[at] for at, axis in enumerate("xyz")
        }
        if self.era < 2022:
            values[2, "m_RootOrder"] = self.children(thing.parent).index(id)
        overrides = [
            f"target: {source(target)}\n      propertyPath: {path}\n      value: {value}\n"
            "      objectReference: {fileID: 0}"
            for (target, path), value in (values | thing.overrides).items()
        ]
        added = [
            f"targetCorrespondingSourceObject: {source(2)}\n      insertIndex: -1\n"
            f"      addedObject: {ref(each + 1)}"
            for each in self.children(id)
        ]
        kind, prefab = (
            ("Prefab", "m_ParentPrefab")
            if self.era < 2018
            else ("PrefabInstance", "m_SourcePrefab")
        )
        documents = {
            id: f"--- !u!1001 &{id}\n{kind}:\n  m_Modification:\n"
            f"    m_TransformParent: {ref(thing.parent and thing.parent + 1)}\n"
            + listing("m_Modifications", overrides, "    ")
            + listing("m_RemovedComponents", [], "    ")
            + (listing("m_AddedGameObjects", added, "    ") if self.era >= 2022 else "")
            + f"  {prefab}: {source(100100000)}\n"
        }
        is_used = any(each.get("target") == id for each in self.components().values())
        if thing.parent or added or is_used:
            stub = f"--- !u!4 &{id + 1} stripped\nTransform:\n"
            documents[id + 1] = stub + self._links(source(2), id)
        return documents


def level(era=2022):
    """Two roots, `/Boss` with a script and a child, and a prefab instance."""
    scene = Scene(era).add(10, "Boss").add(20, "Gun", 10).add(30, "Floor")
    scene.add(40, "Crate", instance=True)
    return scene.attach(10, 12, speed=9, target=0).attach(30, 32, speed=1, target=0)


def random_scene(random, era):
    scene = Scene(era)
    for _ in range(8):
        _add(scene, random)
    for edit in [_attach] * 3 + [_point] * 3:
        edit(scene, random)
    return edited(scene, random, 3)


def edited(scene, random, steps):
    scene = scene.copy()
    for _ in range(steps):
        edit = random.choice([_add, _delete, _rename, _move, _reorder, _attach, _set, _point])
        (edit if scene.things else _add)(scene, random)
    return scene


def _fresh(random):
    return random.randrange(10, 10**8) * 10


def _any(scene, random):
    return random.choice(list(scene.things))


def _add(scene, random):
    parent = random.choice([0, *scene.things])
    scene.add(_fresh(random), f"N{random.randrange(999)}", parent, instance=random.random() < 0.25)


def _delete(scene, random):
    scene.delete(random.choice([*scene.things, *scene.components()]))


def _rename(scene, random):
    scene.change(_any(scene, random), name=f"R{random.randrange(999)}")


def _move(scene, random):
    id = _any(scene, random)
    scene.move(
        id, random.choice([0, *(each for each in scene.things if each not in scene.subtree(id))])
    )


def _reorder(scene, random):
    id = _any(scene, random)
    scene.move(id, scene.things[id].parent)


def _attach(scene, random):
    id = _any(scene, random)
    if scene.things[id].overrides is None:
        scene.attach(
            id, _fresh(random), script=f"{random.getrandbits(128):032x}", speed=1, target=0
        )
    else:
        scene.things[id].overrides[3, random.choice(["speed", "range"])] = random.randrange(99)


def _set(scene, random):
    id = random.choice([*scene.things, *scene.components()])
    if id in scene.things:
        scene.change(id, position=tuple(random.randrange(99) for _ in "xyz"))
    else:
        scene.change(id, speed=random.randrange(99))


def _point(scene, random):
    if scene.components():
        target = random.choice([0, _any(scene, random), _any(scene, random)])
        scene.change(random.choice(list(scene.components())), target=target)
