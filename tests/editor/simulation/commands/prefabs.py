"""Variants, and applying, reverting and unpacking. An instance here is a marked copy."""

from .. import references, scene_files
from ..basics import Invalid
from ..catalog import command
from ..references import game_object, identity
from ..world import POSE, Scene

PLACE = POSE[:2]


def _outermost(editor, instance):
    item, root = game_object(editor, instance), None
    while item:
        root, item = item if item.prefab else root, item.parent
    if root is None:
        raise Invalid(f"Object '{instance}' is not part of a prefab instance.")
    return root


def _save(editor, source, path):
    asset = editor.assets.replace(path, "")
    contents = asset.contents = Scene(asset.path, asset)
    contents.children = [editor.world.clone(source, contents, None)]
    contents.children[0].name = asset.name
    scene_files.save(editor, contents)
    return asset


def _keep_place(item, placed):
    item.transform.values.update({name: placed.transform.get(name) for name in PLACE})


@command(
    "prefab create_variant",
    "create_prefab_variant",
    "destructive",
    "base:ref! path!",
    batch="loose",
)
def create_variant(editor, base, path):
    """Derive a variant from a prefab, replacing any file at that path."""
    root = editor.world.prefab_root(references.resolve(editor, base))
    path = editor.assets.confine(path.removesuffix(".prefab") + ".prefab")
    return identity(editor, _save(editor, root, path))


@command(
    "prefab apply_overrides",
    "apply_prefab_overrides",
    "destructive",
    "instance:ref!",
    batch="loose",
)
def apply_overrides(editor, instance):
    """Push an instance's changes into its prefab."""
    root = _outermost(editor, instance)
    former = editor.world.prefab_root(editor.assets.at(root.prefab))
    asset = _save(editor, root, root.prefab)
    _keep_place(asset.contents.children[0], former)
    scene_files.save(editor, asset.contents)
    return identity(editor, asset)


@command("prefab revert_overrides", "revert_prefab_overrides", "destructive", "instance:ref!")
def revert_overrides(editor, instance):
    """Drop an instance's changes."""
    world, root = editor.world, _outermost(editor, instance)
    fresh = world.clone(world.prefab_root(editor.assets.at(root.prefab)), root.scene, None)
    _keep_place(fresh, root)
    for child in fresh.children:
        child.parent = root
    for component in fresh.components:
        component.owner = root
    world.change(root, children=fresh.children, components=fresh.components)
    return identity(editor, root)


@command("prefab unpack", "unpack_prefab", "additive", "instance:ref! completely:bool")
def unpack(editor, instance, completely):
    """Cut an instance's link to its prefab."""
    root = _outermost(editor, instance)
    editor.world.change(root, prefab=None)
    return identity(editor, root)
