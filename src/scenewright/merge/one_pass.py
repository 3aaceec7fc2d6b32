"""One pass over a file: every document merged, with each conflict decided for one side."""

from collections import defaultdict
from collections.abc import Collection, Container
from typing import Any

from scenewright.merge import links
from scenewright.merge.choices import SIDES, Choices, RawConflict, Side, opposite
from scenewright.merge.cross_object_conflicts import (
    Removal,
    contested_removals,
    replaced_prefabs,
    rival_roots,
    twin_components,
    twin_instances,
)
from scenewright.merge.deletes import Deletes
from scenewright.merge.document_merge import edit, merge_document, with_fields
from scenewright.merge.keyed_lists import reference_key
from scenewright.merge.rebuild_links import LinkRebuilder
from scenewright.merge.versions import Versions
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml import instances, scan
from scenewright.unity_yaml.document import Document, in_style_of
from scenewright.unity_yaml.fields import FileRef
from scenewright.unity_yaml.instances import OVERRIDES


class MergePass:
    """A decision about one document can reach others, so it merges until no new one is made."""

    def __init__(self, versions: Versions, choices: Choices) -> None:
        self._versions = versions
        self._choices = choices
        self._deletes = Deletes(versions, choices)
        self._forced: dict[int, dict[f.Keys, Side]] = defaultdict(dict)
        self._replacements: dict[int, int] = {}
        self._undone_removals: list[Removal] = []

    def run(self) -> dict[int, Document]:
        self._settle_cross_object_conflicts()
        while True:
            before = self._decisions
            ids = filter(self._deletes.is_kept, self._versions.order)
            merged = {id: self._document(id) for id in ids}
            self._repoint(merged, self._replacements)
            rebuilder = LinkRebuilder(self._versions, self._choices, merged)
            # Each step counts on the earlier ones having found nothing to change.
            self._drop_dependents(merged)
            if self._decisions == before:
                self._break_cycles(merged)
            if self._decisions == before:
                rebuilder.rebuild_lists()
                self._deletes.contest_references(merged)
            if self._decisions == before and self._versions.is_resumed:
                self._deletes.contest_marked_deletes()
            if self._decisions == before:
                self._keep_one_root(merged)
            if self._decisions == before:
                break
        rebuilder.rebuild_root_orders()
        self._repoint(merged, self._deletes.dropped)
        self._undo_removals(merged)
        return merged

    @property
    def _decisions(self) -> tuple[int, ...]:
        return (*self._deletes.decisions, sum(map(len, self._forced.values())))

    def _settle_cross_object_conflicts(self) -> None:
        for side, loser, stubs in twin_instances(self._versions, self._choices):
            self._deletes.dropped[loser] = side
            self._deletes.converted |= dict.fromkeys(stubs, side)
        for side, instance in replaced_prefabs(self._versions, self._choices):
            self._take_instance(instance, side)
        for side, loser, twin in twin_components(self._versions, self._choices):
            self._deletes.dropped[loser] = side
            self._replacements[loser] = twin
        for removal in contested_removals(self._versions, self._choices):
            winner = removal.side if removal.stands else opposite(removal.side)
            self._forced[removal.instance][*OVERRIDES, removal.source] = winner
            own = self._versions.documents.of(removal.side)
            fate = self._deletes.dropped if removal.stands else self._deletes.restored
            fate.update({id: removal.side for id in removal.stubs if id not in own})
            if not removal.stands:
                self._undone_removals.append(removal)

    def _take_instance(self, instance: int, side: Side) -> None:
        """Take an instance and its stripped documents whole from one side."""
        self._deletes.converted[instance] = side
        for id in self._versions.order:
            own = self._versions.get(id).of(side)
            other = self._versions.get(id).of(opposite(side))
            if instance not in (links.stub_instance(stub) for stub in (own, other) if stub):
                continue
            if own and other:
                self._deletes.converted[id] = side
            elif other:
                self._deletes.dropped[id] = side
            elif id in self._versions.documents.base:
                self._deletes.restored[id] = opposite(side)

    def _document(self, id: int) -> Document:
        versions = self._versions.get(id)
        if side := self._deletes.converted.get(id):
            return self._versions.documents.of(side)[id]
        if versions.ours is None or versions.theirs is None:
            only = versions.ours or versions.theirs
            assert only, "an id comes from one of the sides"
            return only
        base = versions.base
        restored = self._deletes.restored
        back = scan.local_ids(base) & restored.keys() if base and restored else set()
        for side in {restored[target] for target in back}:
            document = self._versions.documents.of(side)[id]
            ids = back & self._versions.deleted.of(side)
            fields = _with_references_back(base and base.fields, document.fields, ids)
            if fields != document.fields:
                versions = versions.replacing(side, with_fields(document, fields))
        forced = self._forced.get(id, {})
        return merge_document(id, versions, self._versions, self._choices, forced)

    def _drop_dependents(self, merged: dict[int, Document]) -> None:
        for id, side in self._deletes.drop_dependents(merged).items():
            self._move(id, side)

    def _break_cycles(self, merged: dict[int, Document]) -> None:
        for cycle in links.cycles(merged):
            if cycle in self._versions.cycles:
                continue
            first = min(cycle)
            parents = self._versions.get(first).map(
                lambda node: node and f.lookup(node.fields, links.PARENT_FIELDS[node.kind])
            )
            side = self._choices.decide(RawConflict("cycle", first, (), parents))
            for id in cycle:
                self._move(id, side)

    def _keep_one_root(self, merged: dict[int, Document]) -> None:
        """A prefab has one root. If each side has its own, drop the one that loses."""
        roots = rival_roots(merged, self._versions)
        if roots is None:
            return
        decided = [side for side in SIDES if roots.of(side) in self._deletes.restored]
        side = decided[0] if decided else self._choices.decide(RawConflict("root", 0, (), roots))
        loser = roots.of(opposite(side))
        if loser in self._versions.documents.of(side):
            return
        if merged[loser].kind in links.TRANSFORMS:
            self._deletes.dropped[links.owner_of(merged, merged[loser])] = side
        self._deletes.dropped[loser] = side

    def _move(self, id: int, side: Side) -> None:
        """Give a node the parent that it has on one side."""
        _, ours, theirs = self._versions.get(id)
        if not (ours and theirs and links.is_node(ours) and links.is_node(theirs)):
            return
        if links.parent_of(ours) != links.parent_of(theirs):
            self._forced[id].setdefault(links.PARENT_FIELDS[ours.kind], side)

    def _repoint(self, merged: dict[int, Document], gone: Collection[int]) -> None:
        """Give each reference to a dropped document its replacement, or the winner's value."""
        for id, document in list(merged.items()):
            if not gone or scan.local_ids(document).isdisjoint(gone):
                continue
            for keys, target in list(scan.local_references(document.fields)):
                if target in gone and not links.is_listing(document, keys):
                    value = self._replacement(merged, id, keys, target)
                    f.lookup(edit(merged, id), keys[:-1])[keys[-1]] = value

    def _replacement(self, merged: dict[int, Document], id: int, keys: f.Keys, target: int) -> Any:
        if target in self._replacements:
            return FileRef(self._replacements[target]).written()
        own = self._versions.documents.of(self._deletes.dropped[target]).get(id)
        is_plain_field = all(isinstance(key, str) for key in keys)
        value = links.field_of(own, keys) if is_plain_field else None
        is_sound = links.local_id(value) in (0, target) or links.local_id(value) in merged
        return value if f.is_ref(value) and is_sound else FileRef().written()

    def _undo_removals(self, merged: dict[int, Document]) -> None:
        for removal in self._undone_removals:
            fields = edit(merged, removal.instance)
            for keys in instances.REMOVALS:
                items = f.items(f.lookup(fields, keys))
                items[:] = [item for item in items if reference_key(f.ref(item)) != removal.source]


def _with_references_back(before: Any, after: Any, ids: Container[int]) -> Any:
    """A value with the references back that a side cleared when it deleted these documents."""
    if f.is_ref(before):
        is_cleared = f.is_ref(after) and not f.ref(after).id
        return before if is_cleared and links.local_id(before) in ids else after
    if isinstance(before, dict) and isinstance(after, dict) and after:
        fields = {key: _with_references_back(before.get(key), after[key], ids) for key in after}
        return in_style_of(after, fields)
    if not (isinstance(before, list) and isinstance(after, list)):
        return after
    if len(before) == len(after):
        pairs = zip(before, after, strict=True)
        return [old if _with_references_back(old, new, ids) == old else new for old, new in pairs]
    others = [item for item in before if not _points_at(item, ids)]
    return before if others == after else after


def _points_at(value: Any, ids: Container[int]) -> bool:
    return any(target in ids for _, target in scan.local_references(value))
