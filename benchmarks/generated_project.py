"""Writes a Unity project of any size, in folders of a hundred assets.

Each folder has 35 textures, 25 materials, 20 prefabs, 5 variants, 8 ScriptableObjects, 6 scripts
and a scene with 20 instances. Every second scene is in the build.
"""

import hashlib

HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
SMALL_SCENE = "Assets/Area0/Level.unity"
_COMMON = (
    "m_ObjectHideFlags: 0",
    "m_CorrespondingSourceObject: {fileID: 0}",
    "m_PrefabInstance: {fileID: 0}",
    "m_PrefabAsset: {fileID: 0}",
)
_TEXTURE_IMPORTER = "TextureImporter:\n" + "".join(f"  setting{at}: 0\n" for at in range(60))
_SCRIPT = """using UnityEngine;

public class {name} : {base}
{{
    public float speed = 1f;
    public GameObject target;

    public void Stop()
    {{
        speed = 0f;
    }}
}}
"""


def guid(path):
    return hashlib.sha256(path.encode()).hexdigest()[:32]


def _ref(path, id, type=3):
    return f"{{fileID: {id}, guid: {guid(path)}, type: {type}}}"


def _document(class_id, id, kind, *lines):
    body = "".join(f"  {line}\n" for line in (*_COMMON, *lines))
    return f"--- !u!{class_id} &{id}\n{kind}:\n{body}"


def _node(id, name, components=(), parent=0, children=()):
    """A GameObject, its Transform at the next id, and its components after that."""
    ids = range(id + 1, id + 2 + len(components))
    listed = [f"- component: {{fileID: {file_id}}}" for file_id in ids]
    traits = ("m_Layer: 0", f"m_Name: {name}", "m_TagString: Untagged", "m_IsActive: 1")
    below = [f"- {{fileID: {child}}}" for child in children]
    pose = (
        "m_LocalRotation: {x: 0, y: 0, z: 0, w: 1}",
        "m_LocalPosition: {x: 0, y: 0, z: 0}",
        "m_LocalScale: {x: 1, y: 1, z: 1}",
        "m_Children:" if children else "m_Children: []",
        *below,
        f"m_Father: {{fileID: {parent}}}",
    )
    text = _document(1, id, "GameObject", "m_Component:", *listed, *traits)
    for at, (class_id, kind, *lines) in zip(
        ids, [(4, "Transform", *pose), *components], strict=True
    ):
        text += _document(class_id, at, kind, f"m_GameObject: {{fileID: {id}}}", *lines)
    return text


def _instance(id, prefab, name):
    lines = ["m_Modification:", "  m_TransformParent: {fileID: 0}", "  m_Modifications:"]
    overrides = [(10, "m_Name", name), *((11, f"m_LocalPosition.{axis}", id) for axis in "xyz")]
    for target, path, value in overrides:
        lines += [f"  - target: {_ref(prefab, target)}", f"    propertyPath: {path}"]
        lines += [f"    value: {value}", "    objectReference: {fileID: 0}"]
    lines += ["  m_RemovedComponents: []", f"m_SourcePrefab: {_ref(prefab, 100100000)}"]
    return f"--- !u!1001 &{id}\nPrefabInstance:\n" + "".join(f"  {line}\n" for line in lines)


def _material(name, texture):
    floats = (f"  - _Property{at}: 0" for at in range(30))
    shader = "m_Shader: {fileID: 46, guid: 0000000000000000f000000000000000, type: 0}"
    textures = ("  m_TexEnvs:", "  - _MainTex:", f"      m_Texture: {_ref(texture, 2800000)}")
    properties = ("m_SavedProperties:", *textures, "  m_Floats:", *floats)
    return _document(21, 2100000, "Material", f"m_Name: {name}", shader, *properties)


def _script_fields(script, target="{fileID: 0}"):
    return "m_Enabled: 1", f"m_Script: {_ref(script, 11500000)}", "speed: 2", f"target: {target}"


def _area(number):
    """The assets of one folder, by path."""
    folder = f"Assets/Area{number}"
    scripts = [f"{folder}/Script{number}x{at}.cs" for at in range(6)]
    for at, path in enumerate(scripts):
        base = "MonoBehaviour" if at else "ScriptableObject"
        yield path, _SCRIPT.format(name=f"Script{number}x{at}", base=base)
    for at in range(35):
        yield f"{folder}/Texture{at}.png", "\0" * 2000
    for at in range(25):
        yield f"{folder}/Skin{at}.mat", HEADER + _material(f"Skin{at}", f"{folder}/Texture{at}.png")
    for at in range(20):
        components = [(114, "MonoBehaviour", *_script_fields(scripts[1 + at % 5]))]
        if at % 4 == 0:  # One prefab in four has a Rigidbody, and one in two hundred a heavy one.
            is_heavy = at == 0 and number % 10 == 0
            components.append((54, "Rigidbody", f"m_Mass: {50 if is_heavy else 1}"))
        skin = (
            23,
            "MeshRenderer",
            "m_Materials:",
            f"- {_ref(f'{folder}/Skin{at}.mat', 2100000, 2)}",
        )
        root = _node(10, f"Prop{at}", components, children=[21])
        yield f"{folder}/Prop{at}.prefab", HEADER + root + _node(20, "Body", [skin], parent=11)
    for at in range(5):
        variant = _instance(5, f"{folder}/Prop{at}.prefab", f"Variant{at}")
        yield f"{folder}/Variant{at}.prefab", HEADER + variant
    for at in range(8):
        fields = _script_fields(scripts[0], _ref(f"{folder}/Prop{at}.prefab", 10))
        data = _document(114, 11400000, "MonoBehaviour", f"m_Name: Data{at}", *fields)
        yield f"{folder}/Data{at}.asset", HEADER + data
    placed = (_instance(100 + at, f"{folder}/Prop{at}.prefab", f"Prop{at}") for at in range(20))
    yield f"{folder}/Level.unity", HEADER + "".join(placed)


def write_project(root, assets):
    def write(path, text):
        (root / path).write_bytes(text.encode())

    def write_meta(path, importer):
        write(f"{path}.meta", f"fileFormatVersion: 2\nguid: {guid(path)}\n{importer}")

    areas = range(assets // 100)
    for folder in ("Packages", "ProjectSettings", *(f"Assets/Area{area}" for area in areas)):
        (root / folder).mkdir(parents=True)
    for number in areas:
        write_meta(f"Assets/Area{number}", "folderAsset: yes\n")
        for path, text in _area(number):
            write(path, text)
            importer = _TEXTURE_IMPORTER if path.endswith(".png") else "DefaultImporter:\n"
            write_meta(path, f"{importer}  userData: \n  assetBundleName: \n")
    built = []
    for scene in (f"Assets/Area{area}/Level.unity" for area in areas[::2]):
        built += ["- enabled: 1", f"  path: {scene}", f"  guid: {guid(scene)}"]
    settings = _document(1045, 1, "EditorBuildSettings", "m_Scenes:", *built)
    write("ProjectSettings/EditorBuildSettings.asset", HEADER + settings)
    write("ProjectSettings/ProjectVersion.txt", "m_EditorVersion: 6000.0.43f1\n")
    write("Packages/manifest.json", '{"dependencies": {}}')
