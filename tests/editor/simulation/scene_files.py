"""Saving and loading scenes and prefabs. Prefab instances in a file are not read."""

import json

from . import unity_text
from .assets import Asset
from .fields import AXES
from .unity_text import file_ids, flow, parse_flow, sequence

CLASS_IDS = {
    "Transform": 4,
    "Camera": 20,
    "MeshRenderer": 23,
    "MeshFilter": 33,
    "Rigidbody2D": 50,
    "Rigidbody": 54,
    "BoxCollider2D": 61,
    "MeshCollider": 64,
    "BoxCollider": 65,
    "AudioListener": 81,
    "AudioSource": 82,
    "Animator": 95,
    "Light": 108,
    "SphereCollider": 135,
    "CapsuleCollider": 136,
    "CharacterController": 143,
    "SpriteRenderer": 212,
}


def link(item):
    if isinstance(item, Asset):
        return flow(
            ("fileID", "guid", "type"),
            (item.file_id, item.guid, 2 if item.path.startswith("Assets") else 0),
        )
    return f"{{fileID: {item.file_id if item else 0}}}"


def _written(field, value):
    if field.kind == "ObjectReference":
        return link(value)
    if field.kind == "Struct":
        return unity_text.quote(json.dumps(value, default=lambda _: None))
    if field.kind in AXES:
        return flow(AXES[field.kind], value)
    return unity_text.quote(value) if field.kind == "String" else str(value + 0)


def field_lines(owner):
    for name, field in owner.fields.items():
        if field.kind == "Generic":
            yield from sequence(name, [_written(field.of, item) for item in owner.get(name)])
        else:
            yield f"{name}: {_written(field, owner.get(name))}"


def script_line(editor, kind):
    return f"m_Script: {link(editor.assets.at(editor.compiler.script_paths.get(kind, '')))}"


def _component_text(editor, part):
    owner = part.owner
    lines = [f"m_GameObject: {link(owner)}", *field_lines(part)]
    if part is owner.transform:
        lines += sequence("m_Children", [link(child.transform) for child in owner.children])
        lines.append(f"m_Father: {link(owner.parent and owner.parent.transform)}")
    if part.type in CLASS_IDS:
        return unity_text.document(CLASS_IDS[part.type], part.file_id, part.type, lines)
    lines += [
        script_line(editor, part.type),
        f"m_EditorClassIdentifier: Assembly-CSharp::{part.type}",
    ]
    return unity_text.document(114, part.file_id, "MonoBehaviour", lines)


def save(editor, scene):
    parts = [unity_text.HEADER]
    for item in scene.walk():
        lines = sequence("m_Component", [f"component: {link(part)}" for part in item.components])
        lines += [
            f"m_Layer: {item.layer}",
            f"m_Name: {unity_text.quote(item.name)}",
            f"m_TagString: {item.tag}",
        ]
        parts.append(
            unity_text.document(
                1, item.file_id, "GameObject", [*lines, f"m_IsActive: {int(item.active)}"]
            )
        )
        parts += [_component_text(editor, part) for part in item.components]
    if not scene.prefab:
        roots = sequence("m_Roots", [link(item.transform) for item in scene.children])
        parts.append(unity_text.document(1660057539, 2**63 - 1, "SceneRoots", roots))
    asset = editor.assets.write(scene.path, "".join(parts))
    scene.guid, scene.dirty = asset.guid, False
    for item in scene.walk():
        editor.world.by_file_id.update(
            ((scene.guid, part.file_id), part) for part in (item, *item.components)
        )
    return asset


def _read(editor, field, text, local):
    if field.kind == "Generic":
        return [_read(editor, field.of, item, local) for item in text.split("\n  - ")[1:]]
    if field.kind == "ObjectReference":
        parts = parse_flow(text)
        return (
            editor.assets.with_guid(parts["guid"])
            if "guid" in parts
            else local.get(int(parts.get("fileID", 0)))
        )
    if field.kind == "Struct":
        return (
            json.loads(unity_text.unquote(text)) if text.startswith(("'", '"')) else field.default
        )
    if field.kind in AXES:
        return [float(parse_flow(text).get(axis, 0)) for axis in AXES[field.kind]]
    return {"String": unity_text.unquote, "Float": float, "Boolean": "1".__eq__}.get(
        field.kind, int
    )(text)


def read_fields(editor, fields, values, local):
    return {
        name: _read(editor, field, values[name], local)
        for name, field in fields.items()
        if name in values
    }


def script_class(editor, values):
    script = editor.assets.with_guid(parse_flow(values.get("m_Script", "")).get("guid"))
    return (
        script.name
        if script
        else values.get("m_EditorClassIdentifier", "").rpartition(":")[2] or "MonoBehaviour"
    )


def load(editor, scene):
    world = editor.world
    scene.guid = editor.assets.at(scene.path).guid
    found = {
        file_id: (kind, values)
        for file_id, kind, values in unity_text.documents(editor.assets.read(scene.path))
    }
    local, objects = {}, []
    for file_id, (kind, values) in found.items():
        if kind != "GameObject":
            continue
        item = local[file_id] = world.new_bare_object(
            scene, None, unity_text.unquote(values["m_Name"]), file_id
        )
        item.active, item.tag, item.layer = (
            values["m_IsActive"] == "1",
            values["m_TagString"],
            int(values["m_Layer"]),
        )
        objects.append(item)
        for part_id in file_ids(values["m_Component"]):
            part_kind, part_values = found[part_id]
            part_kind = (
                script_class(editor, part_values) if part_kind == "MonoBehaviour" else part_kind
            )
            local[part_id] = world.new_component(item, part_kind, part_id)
            item.components.append(local[part_id])
        item.transform.fields = world.types["Transform"]
    for item in objects:
        for part in item.components:
            part.values = read_fields(editor, part.fields, found[part.file_id][1], local)
        children = file_ids(found[item.transform.file_id][1].get("m_Children", ""))
        item.children = [local[child].owner for child in children if child in local]
        for child in item.children:
            child.parent = item
    roots = [
        root
        for kind, values in found.values()
        if kind == "SceneRoots"
        for root in file_ids(values["m_Roots"])
    ]
    order = {file_id: index for index, file_id in enumerate(roots)}
    scene.children = [item for item in objects if item.parent is None]
    scene.children.sort(key=lambda item: order.get(item.transform.file_id, len(order)))
    return scene
