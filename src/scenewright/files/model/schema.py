"""The types of objects and fields. The text does not tell them, so they come from layouts and from C# source."""

import re
from typing import Any

from scenewright.files.model.graph import MONO_BEHAVIOUR, Component, Object
from scenewright.files.text import fields as f
from scenewright.files.text.fields import Keys
from scenewright.files.text.parser import Flow
from scenewright.files.types.builtin import layouts
from scenewright.files.types.scripts import Scripts

INTEGERS = {
    "sbyte": (-(1 << 7), 1 << 7),
    "byte": (0, 1 << 8),
    "short": (-(1 << 15), 1 << 15),
    "ushort": (0, 1 << 16),
    "int": (-(1 << 31), 1 << 31),
    "uint": (0, 1 << 32),
    "int32": (-(1 << 31), 1 << 32),  # One of Unity's own fields, signed or not.
    "long": (-(1 << 63), 1 << 63),
    "ulong": (0, 1 << 64),
}
"""The range of each integer type, its end excluded."""

SHAPES = {
    "Vector2": "xy",
    "Vector3": "xyz",
    "Vector4": "xyzw",
    "Quaternion": "xyzw",
    "Color": "rgba",
}

_BASES = {
    "RectTransform": "Transform",
    "Texture2D": "Texture",
    "RenderTexture": "Texture",
    "Cubemap": "Texture",
    "AudioClip": "AudioResource",
    "MonoScript": "TextAsset",
    "PhysicsMaterial": "PhysicMaterial",
    "PhysicMaterial": "PhysicsMaterial",
    "AnimatorController": "RuntimeAnimatorController",
    "AnimatorOverrideController": "RuntimeAnimatorController",
    "AudioMixerController": "AudioMixer",
    "AudioMixerGroupController": "AudioMixerGroup",
    "CharacterController": "Collider",
    "TextMeshPro": "TMP_Text",
    "TextMeshProUGUI": "TMP_Text",
}
_FAMILIES = ("Renderer", "Collider", "Collider2D", "Joint", "Joint2D", "Effector2D", "LayoutGroup")
_UI = {
    "Graphic": "Image RawImage Text TextMeshProUGUI",
    "MaskableGraphic": "Image RawImage Text TextMeshProUGUI",
    "Selectable": "Button Toggle Slider Scrollbar Dropdown InputField TMP_InputField",
}
_ENGINE_OBJECTS = """Object Component Behaviour ScriptableObject Sprite Mesh Shader ComputeShader Font TextAsset Texture
AnimationClip Animator Canvas ParticleSystem NavMeshAgent LineRenderer TrailRenderer SkinnedMeshRenderer Tilemap
PhysicsMaterial2D TMP_FontAsset InputActionAsset InputActionReference"""
ENGINE_OBJECTS = {
    *_ENGINE_OBJECTS.split(),
    *_BASES,
    *_BASES.values(),
    *_UI,
    *" ".join(_UI.values()).split(),
}
_COMMON_FIELDS = {
    "bool": "m_Enabled enabled m_IsTrigger m_Interactable m_RaycastTarget m_Maskable m_IsOn looping playOnAwake",
    "string": "m_Name m_Text m_text m_MethodName m_StringArgument",
    "Sprite": "m_Sprite",
    "Mesh": "m_Mesh",
}
_COMMON = {name: kind for kind, names in _COMMON_FIELDS.items() for name in names.split()}
_LIST = re.compile(r"(?:[\w.]+\.)?List<(.+)>|(.+)\[\]")


def family(kind: str) -> set[str]:
    """A built-in or well-known type, with those that it derives from."""
    bases = {base for base in _FAMILIES if kind.endswith(base) and kind != "CanvasRenderer"}
    return {
        kind,
        "Object",
        _BASES.get(kind, kind),
        *bases,
        *(base for base in _UI if kind in _UI[base].split()),
    }


def is_a(thing: Object, wanted: str) -> bool:
    """Whether an object is of a type, given by its short or full name in any case."""
    kinds = family(thing.type) | {thing.kind}
    if isinstance(thing, Component):
        kinds |= {"Component", "Behaviour"} if thing.class_id == MONO_BEHAVIOUR else {"Component"}
    elif thing.class_id == MONO_BEHAVIOUR:
        kinds.add("ScriptableObject")
    name = wanted.rpartition(".")[2].lower()
    if thing.class_id == MONO_BEHAVIOUR and name != thing.type.lower():
        kinds |= {
            kind
            for each in thing.scene.view.scripts.of(thing.script)
            for kind in (each.name, each.base)
        }
    return name in map(str.lower, kinds)


def item_type(declared: str | None) -> str | None:
    found = _LIST.fullmatch(declared or "")
    return (found[1] or found[2]) if found else None


class Schema:
    """The declared types of one object's fields. A type is a C# name, an enum's members, or None if unknown."""

    def __init__(self, owner: Object) -> None:
        self._scripts: Scripts = owner.scene.view.scripts
        kinds = (owner.kind, *sorted(family(owner.kind)))
        self._native = next((layouts()[kind].types for kind in kinds if kind in layouts()), {})
        parts = self._scripts.of(owner.script) if owner.class_id == MONO_BEHAVIOUR else []
        self.script_fields = {
            name: kind for part in reversed(parts) for name, kind in part.fields.items()
        }

    def type_at(self, keys: Keys) -> str | None:
        names = tuple(key for key in keys if isinstance(key, str))
        if keys[-1] == f.SIZE:
            return "int"
        if names in self._native:
            return (
                item_type(self._native[names]) if isinstance(keys[-1], int) else self._native[names]
            )
        declared = self.script_fields.get(names[0])
        for key in keys[1:]:
            declared = (
                item_type(declared) if isinstance(key, int) else self._members(declared).get(key)
            )
        if declared is None:
            return _COMMON.get(keys[-1]) if isinstance(keys[-1], str) else None
        return self._resolved(declared)

    def _resolved(self, declared: str) -> str:
        if item_type(declared):
            return declared
        name = declared.rpartition(".")[2]
        is_plain = (
            name in INTEGERS or name in SHAPES or name in ("float", "double", "bool", "string")
        )
        enum = next(
            (
                each
                for each in ([] if is_plain else self._scripts.declared(name))
                if each.kind == "enum"
            ),
            None,
        )
        if enum is None:
            return name
        return "|".join(f"{member}={value}" for member, value in enum.members.items()) or "int32"

    def _members(self, declared: str | None) -> dict[str, str]:
        name = (declared or "").rpartition(".")[2]
        if name in ("Vector2Int", "Vector3Int"):
            return dict.fromkeys("xyz"[: int(name[6])], "int")
        parts = self._scripts.declared(name) if name and name not in SHAPES else []
        chain = self._scripts.ancestry(parts[0]) if parts else []
        return {field: kind for part in reversed(chain) for field, kind in part.fields.items()}

    def blank(self, declared: str | None, depth: int = 0) -> Any:
        """The stored form of a type's zero value, or None if that form is not known."""
        if declared is None or depth > 8:
            return None
        if inner := item_type(declared):
            return "" if self.is_packed(inner) else []
        kind = declared if "=" in declared else self._resolved(declared)
        if kind in INTEGERS or kind in ("float", "double", "bool") or "=" in kind:
            return "0"
        if kind in SHAPES or kind in ("Vector2Int", "Vector3Int"):
            return Flow(dict.fromkeys(SHAPES[kind.removesuffix("Int")], "0"))
        if kind in ("string", "LayerMask"):
            return "" if kind == "string" else {"serializedVersion": "2", "m_Bits": "0"}
        parts = self._scripts.declared(kind)
        bases = {each.base for each in self._scripts.ancestry(parts[0])} if parts else set()
        if (
            any(name in ENGINE_OBJECTS or name in layouts() for name in (kind, *bases))
            or "NetworkBehaviour" in bases
        ):
            return Flow(fileID="0")
        members = {name: self.blank(each, depth + 1) for name, each in self._members(kind).items()}
        return members if members and None not in members.values() else None

    def is_packed(self, item: str) -> bool:
        """Whether Unity stores an array of this type as one hex string."""
        kind = self._resolved(item)
        return kind in INTEGERS or kind == "bool" or "=" in kind
