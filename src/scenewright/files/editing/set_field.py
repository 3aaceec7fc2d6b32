"""Sets fields from JSON values: in an object's own document, or as an instance's overrides."""

from collections.abc import Iterator
from itertools import compress, count
from operator import is_not
from typing import Any

from scenewright.core.pace import paced_work
from scenewright.files.editing import managed
from scenewright.files.editing.component_rules import kinds_of
from scenewright.files.editing.field_draft import FieldDraft
from scenewright.files.editing.file_editor import needs_editor, require_certain
from scenewright.files.editing.transaction import Transaction
from scenewright.project.model.graph import Object
from scenewright.project.model.saved_forms import packed_width
from scenewright.project.model.schema import Schema
from scenewright.project.types.csharp_syntax import item_type
from scenewright.unity.meant_writes import meant_writes
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.fields import Keys

Change = tuple[Keys, Any]


def assign(transaction: Transaction, owner: Object, values: dict[str, Any]) -> None:
    """Set fields by path, in order. If one is refused, none is set."""
    draft = FieldDraft(transaction, owner)
    for field, value in meant_writes(kinds_of(owner), values).items():
        draft.set(f.split_path(field), value)
    _keep_in_step(draft, owner)
    draft.finish()
    if owner.document:
        store(transaction, owner, draft)
    else:
        store_overrides(transaction, owner, draft)


def _keep_in_step(draft: FieldDraft, owner: Object) -> None:
    """Set the fields that Unity changes along with those that the draft changes."""

    def changed(*keys: str) -> Any:
        new = f.lookup(draft.fields, keys)
        return None if new == f.lookup(draft.before, keys) else new

    def follow(keys: Keys, value: Any) -> None:
        if f.lookup(draft.fields, keys) is not None and keys not in draft.given:
            draft.set(keys, value)

    if owner.kind == "SpriteRenderer" and f.ref(changed("m_Sprite")).id:
        follow(("m_WasSpriteAssigned",), True)
    is_clip_given = ("m_audioClip",) in draft.given and ("m_Resource",) not in draft.given
    if owner.kind == "AudioSource" and is_clip_given and "m_Resource" in draft.fields:
        draft.fields["m_Resource"] = draft.fields["m_audioClip"]
    bursts = changed("EmissionModule", "m_Bursts")
    if owner.kind == "ParticleSystem" and bursts is not None:
        follow(("EmissionModule", "m_BurstCount"), len(bursts))
    if colour := changed("m_fontColor"):
        follow(("m_fontColor32",), list(f.numbers(colour, "rgba")))
    if changed("m_fontSize") and draft.fields.get("m_enableAutoSizing") == "0":
        follow(("m_fontSizeBase",), draft.fields["m_fontSize"])


def store(transaction: Transaction, owner: Object, draft: FieldDraft) -> None:
    """Put a draft's changes into the object's own document."""
    if draft.fields == draft.before:
        return
    editor = transaction.edit(owner.scene)
    if draft.before is not owner.fields:
        editor.replace_fields(owner, draft.before)  # Former names go.
    for name, value in draft.fields.items():
        for keys, new in _differences((name,), draft.before.get(name), value):
            editor.set(owner, keys, editor.with_stubs(new))


def _differences(keys: Keys, old: Any, new: Any) -> Iterator[Change]:
    """The smallest parts of `new` that replace those of `old`."""
    if new is old or new == old:
        return
    if isinstance(new, list) and isinstance(old, list) and 0 < len(old) <= len(new):
        inner: list[Any] = _other_items(old, new)
    elif _is_structure(new) and _is_structure(old) and list(new) == list(old):
        inner = list(new)
    else:
        yield keys, new
        return
    for key in inner:
        yield from _differences((*keys, key), f.lookup(old, (key,)), new[key])


def _other_items(old: list[Any], new: list[Any]) -> list[int]:
    """The places of the items that a draft has replaced or added. It shares the rest."""
    replaced = compress(count(), map(is_not, old, new))
    return [*replaced, *range(len(old), len(new))]


def _is_structure(value: Any) -> bool:
    return isinstance(value, dict) and not f.is_ref(value) and not f.managed_id(value)


def store_overrides(transaction: Transaction, owner: Object, draft: FieldDraft) -> None:
    """Make a draft's changes overrides of the instance that the object is a part of."""
    overrides = _Overrides(draft)
    if not overrides.changes:
        return
    require_certain(owner)
    editor = transaction.edit(owner.scene)
    dropped = []
    changes = {}
    may_drop = overrides.leaves_any_behind or Schema(owner).overrides_former_name()
    for path, override in owner.overrides.items() if may_drop else ():
        keys = draft.schema.current_keys(f.split_path(path))
        if overrides.is_left_behind(keys):
            dropped.append(path)
        elif keys != f.split_path(path):  # It is saved under a former name.
            dropped.append(path)
            if f.join_path(keys) not in owner.overrides:
                is_reference = f.is_ref(draft.reader.stored(keys))
                changes[keys] = override.reference.written() if is_reference else override.text
    if dropped:
        editor.drop_overrides(owner, dropped)
    for keys, value in paced_work(overrides.changes):
        changes[keys] = editor.with_stubs(value)
    editor.override(owner, changes.items())


class _Overrides:
    """What a draft changes, one plain value or reference at a time, as an instance lists it."""

    def __init__(self, draft: FieldDraft) -> None:
        self._draft = draft
        self._sizes: dict[Keys, int] = {}
        self._above_given: set[Keys] = set()
        for keys in draft.given:
            self._above_given.update(keys[:depth] for depth in range(1, len(keys)))
        self.changes: list[Change] = []
        for name, value in draft.fields.items():
            if name != managed.LIST:
                self._add((name,), draft.before.get(name), value, is_new=False)
        old, new = f.managed_records(draft.before), f.managed_records(draft.fields)
        self._gone = {(managed.property_name(id),) for id in old if id not in new}
        for id, entry in new.items():
            keys = (managed.property_name(id),)
            if id not in old:
                self.changes.append((keys, managed.override_type(entry)))
            data = f.mapping(entry.get("data"))
            self._add(keys, old.get(id, {}).get("data"), data, is_new=id not in old)

    @property
    def leaves_any_behind(self) -> bool:
        return bool(self._gone or self._sizes)

    def is_left_behind(self, keys: Keys) -> bool:
        """Whether an override is of an item or a managed reference that no longer exists."""
        return keys[:1] in self._gone or any(
            isinstance(key, int) and key >= self._sizes.get(keys[:at], key + 1)
            for at, key in enumerate(keys)
        )

    def _add(self, keys: Keys, old: Any, new: Any, *, is_new: bool) -> None:
        """Of a field that the prefab does not save, only what the caller gave is overridden."""
        if new is old:
            return
        is_new = is_new or keys in self._draft.given
        old = self._draft.reader.as_declared(old, keys)
        new = self._draft.reader.as_declared(new, keys)
        if isinstance(new, list):
            self._add_array(keys, old, new, is_new=is_new)
        elif _is_structure(new):
            for key in new:
                if key != "serializedVersion":
                    self._add((*keys, key), f.mapping(old).get(key), new[key], is_new=is_new)
        elif new != old and (is_new or old is not None):
            self.changes.append((keys, f.managed_id(new) or new))

    def _add_array(self, keys: Keys, old: Any, new: list[Any], *, is_new: bool) -> None:
        if new == old or not (is_new or keys in self._above_given):
            return
        if packed_width(item_type(self._draft.schema.type_at(keys)) or "") != 4:
            path = f.join_path(keys)
            raise needs_editor(f"{path} is a packed array, which the files cannot override.")
        if not isinstance(old, list) or len(new) != len(old):
            self.changes.append(((*keys, f.SIZE), str(len(new))))
        if not isinstance(old, list) or len(new) < len(old):
            self._sizes[keys] = len(new)
        for at in paced_work(_other_items(f.items(old), new)):
            former = f.lookup(old, (at,))
            self._add((*keys, at), former, new[at], is_new=former is None)
