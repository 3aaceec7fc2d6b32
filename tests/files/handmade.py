"""A small project in Unity's forms, with nested prefabs, a variant, a model and scripts."""

from scenewright.files.sample import write_project

HEAD = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
WHEEL, CAR, TAXI, TREE, ENGINE, PAINT, ICON = (letter * 32 for letter in "abcdef9")
LEVEL = "Assets/Level.unity"
MODEL_ROOT, MODEL_TRANSFORM = 919132149155446097, -8679921383154817045

ENGINE_SOURCE = """
using UnityEngine;
namespace Cars {
    public enum Gear { Park, Drive = 5, Reverse }
    [System.Serializable] public struct Stop { public string label; public Vector3 at; }
    [RequireComponent(typeof(Rigidbody)), DisallowMultipleComponent]
    public class Engine : MonoBehaviour {
        public float power = 5f, torque = Mathf.Max(1, 2); // public int commented;
        [SerializeField, Tooltip("a; b {")] private bool running;
        public int seats;
        public string plate = "}";
        public Gear gear;
        public Transform follow;
        public Sprite badge;
        public int[] ratios = { 1, 2 };
        public System.Collections.Generic.List<Stop> stops;
        public GameObject spare;
        private int hidden;
        public int Speed => 3;
        void Update() { int local; }
    }
    public static class Helper { }
}
"""


def nested(source, instance):
    return (source ^ instance) & 0x7FFFFFFFFFFFFFFF


def refs(key, ids, prefix=""):
    return f"  {key}:" + ("".join(f"\n  - {prefix}{{fileID: {id}}}" for id in ids) or " []") + "\n"


def node(id, name, father=0, children=(), components=(), order=None, position="x: 0, y: 0, z: 0"):
    """A GameObject, and its Transform with the next id."""
    return (
        f"--- !u!1 &{id}\nGameObject:\n  m_ObjectHideFlags: 0\n  serializedVersion: 6\n"
        + refs("m_Component", [id + 1, *components], "component: ")
        + f"  m_Layer: 0\n  m_Name: {name}\n  m_TagString: Untagged\n  m_IsActive: 1\n"
        + f"--- !u!4 &{id + 1}\nTransform:\n  m_GameObject: {{fileID: {id}}}\n"
        + f"  m_LocalRotation: {{x: -0, y: -0, z: -0, w: 1}}\n  m_LocalPosition: {{{position}}}\n"
        + "  m_LocalScale: {x: 1, y: 1, z: 1}\n"
        + refs("m_Children", children)
        + f"  m_Father: {{fileID: {father}}}\n"
        + ("" if order is None else f"  m_RootOrder: {order}\n")
        + "  m_LocalEulerAnglesHint: {x: 0, y: 0, z: 0}\n"
    )


def instance(id, guid, changes, parent=0, removed=(), gone=(), added=()):
    def source(target):
        return f"{{fileID: {target}, guid: {guid}, type: 3}}"

    def listed(key, entries):
        return f"    {key}:" + ("".join(f"\n    - {entry}" for entry in entries) or " []") + "\n"

    overrides = [
        f"target: {source(target)}\n      propertyPath: {path}\n      value: {value}\n"
        "      objectReference: {fileID: 0}"
        for target, path, value in changes
    ]
    additions = [
        f"targetCorrespondingSourceObject: {source(target)}\n"
        f"      insertIndex: {at}\n      addedObject: {{fileID: {new}}}"
        for target, at, new in added
    ]
    return (
        f"--- !u!1001 &{id}\nPrefabInstance:\n  serializedVersion: 2\n"
        "  m_Modification:\n    serializedVersion: 3\n"
        f"    m_TransformParent: {{fileID: {parent}}}\n"
        + listed("m_Modifications", overrides)
        + listed("m_RemovedComponents", map(source, removed))
        + listed("m_RemovedGameObjects", map(source, gone))
        + listed("m_AddedGameObjects", additions)
        + listed("m_AddedComponents", [])
        + f"  m_SourcePrefab: {source(100100000)}\n"
    )


def stub(id, source, guid, owner):
    return (
        f"--- !u!4 &{id} stripped\nTransform:\n"
        f"  m_CorrespondingSourceObject: {{fileID: {source}, guid: {guid},\n    type: 3}}\n"
        f"  m_PrefabInstance: {{fileID: {owner}}}\n  m_PrefabAsset: {{fileID: 0}}\n"
    )


def engine(id, owner, follow=0):
    return (
        f"--- !u!114 &{id}\nMonoBehaviour:\n  m_GameObject: {{fileID: {owner}}}\n  m_Enabled: 1\n"
        f"  m_Script: {{fileID: 11500000, guid: {ENGINE}, type: 3}}\n"
        "  m_Name: \n  m_EditorClassIdentifier: \n"
        "  power: 5\n  running: 0\n  seats: 4\n  plate: 100\n"
        f"  gear: 5\n  follow: {{fileID: {follow}}}\n"
        "  badge: {fileID: 0}\n  ratios: 0100000002000000\n"
        "  stops:\n  - label: 'Main St: #1'\n    at: {x: 1, y: 2, z: 3}\n"
    )


def collider(id, owner):
    return (
        f"--- !u!135 &{id}\nSphereCollider:\n"
        f"  m_GameObject: {{fileID: {owner}}}\n  m_Material: {{fileID: 0}}\n"
        "  m_IsTrigger: 0\n  m_Enabled: 1\n  serializedVersion: 2\n"
        "  m_Radius: 0.5\n  m_Center: {x: 0, y: 0, z: 0}\n"
    )


def put(root, path, text, guid=None, meta=""):
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / path).write_bytes(text if isinstance(text, bytes) else text.encode())
    if guid:
        (root / f"{path}.meta").write_bytes(f"fileFormatVersion: 2\nguid: {guid}\n{meta}".encode())


def write_garage(root):
    write_project(root)
    front, spare, variant = 7000, 9000, 50_000_000
    wheel = (
        node(10, "Wheel", children=[-19], components=[12])
        + collider(12, 10)
        + node(-20, "Hub", father=11)
    )
    car = (
        node(100, "Car", children=[nested(11, front), 201, nested(11, spare)], components=[102])
        + engine(102, 100, follow=201)
        + node(200, "Seat", father=101)
        + instance(front, WHEEL, [(10, "m_Name", "Front"), (12, "m_Radius", 2)], parent=101)
        + stub(nested(11, front), 11, WHEEL, front)
        + instance(spare, WHEEL, [(10, "m_Name", "Spare")], parent=101, removed=[12])
        + stub(nested(11, spare), 11, WHEEL, spare)
    )
    changes = [
        (100, "m_Name", "Taxi"),
        (102, "power", 9),
        (102, "ratios.Array.size", 3),
        (999, "stale", 1),
    ]
    taxi = (
        instance(variant, CAR, changes, gone=[nested(10, spare)], added=[(101, 0, 301)])
        + stub(nested(101, variant), 101, CAR, variant)
        + node(300, "Sign", father=nested(101, variant))
    )
    pose = [(MODEL_TRANSFORM, f"m_LocalPosition.{axis}", 0) for axis in "xyz"]
    level = (
        node(1000, "Yard", children=[2001, 1101], position="x: 10, y: 0, z: 0")
        + node(1100, "Lamp", father=1001, components=[1102])
        + engine(1102, 1100, follow=2001)
        + instance(
            2000, TAXI, [(nested(nested(-20, front), variant), "m_IsActive", 0)], parent=1001
        )
        + stub(2001, nested(101, variant), TAXI, 2000)
        + instance(3000, CAR, [(100, "m_Name", "Red Car")])
        + instance(4000, TREE, [*pose, (MODEL_ROOT, "m_Name", "Oak")])
        + "--- !u!1660057539 &9223372036854775807\nSceneRoots:\n"
        + refs("m_Roots", [3000, 1001, 4000])
    )
    put(root, "Assets/Wheel.prefab", HEAD + wheel, WHEEL)
    put(root, "Assets/Car.prefab", HEAD + car, CAR)
    put(root, "Assets/Taxi.prefab", HEAD + taxi, TAXI)
    put(root, "Assets/Tree.fbx", b"\0model", TREE)
    put(
        root,
        "Assets/Icon.png",
        b"\0image",
        ICON,
        "labels:\n- Art\nTextureImporter:\n  spriteMode: 1\n  textureType: 8\n",
    )
    put(root, "Assets/Engine.cs", ENGINE_SOURCE, ENGINE)
    put(root, LEVEL, HEAD + level, "1" * 32)
    old = (
        node(10, "B", order=1)
        + node(20, "A", order=0, children=[31])
        + node(30, "Inner", father=21, order=0)
    )
    put(root, "Assets/Old.unity", HEAD + old + node(40, "C", order=2), "2" * 32)
