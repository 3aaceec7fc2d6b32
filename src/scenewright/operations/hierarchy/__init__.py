"""The scene tree."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import get_close_matches
from typing import Annotated, Any

from msgspec import structs

from scenewright.core.catalog import Effect
from scenewright.core.errors import bad_argument
from scenewright.core.locator import Locator, ambiguous
from scenewright.core.objects import live_id, locator_of
from scenewright.core.operation import Target, operation
from scenewright.core.results import Record, Result
from scenewright.engine.context import Context
from scenewright.operations.hierarchy.ui import Staging, Ui, read_ui

MISSING_SCRIPT = "(missing script)"
_MOST_COMPARED = 5000


class Node(Record, omit_defaults=True):
    """A GameObject, with those below it."""

    name: str
    path: str
    id: str
    active: bool
    components: list[str]
    children: list[Node]
    hidden: int | None = None
    """How many objects below it the depth limit left out."""
    prefab: str | None = None
    unexpanded: bool | None = None
    """A model or a prefab whose contents only the Editor knows."""
    package_scripts: list[int] | None = None
    """From the files: the indexes of the components whose script may be in an absent package."""


class View(Record):
    """How the tree is shown as text."""

    offset: int = 0
    fixed_depth: bool = False
    flat: bool = False


class Hierarchy(Result):
    """A scene's tree, or the part of it that was asked for."""

    scene: str
    total: int
    """Every GameObject of the scene, whatever the filters."""
    roots: list[Node]
    dirty: bool = False

    def __iter__(self) -> Iterator[Node]:
        """Every node, depth first."""
        return walk(self.roots)

    def text(self, budget: int) -> str:
        from scenewright.operations.hierarchy.text import tree_text

        return tree_text(self, vars(self).get("view", View()), budget)


@operation(Effect.READ, tool=True, positional=("root",), routing=("project", "scene"))
def hierarchy(
    ctx: Context,
    root: Annotated[Target, "Only this object and below."] = None,
    depth: Annotated[int | None, "Levels to show.", range(1, 1000)] = None,
    name: Annotated[str | None, "Only names that hold this."] = None,
    offset: Annotated[int, "For the next page.", range(10**9)] = 0,
    ui: Annotated[bool, "List the UI on screen, and what is off it, covered or overflows."] = False,
    width: Annotated[int | None, "Screen width for ui.", range(16, 8193)] = None,
    height: Annotated[int | None, "Screen height for ui.", range(16, 8193)] = None,
    show: Annotated[list[str] | None, "Objects to switch on for ui."] = None,
    hide: Annotated[list[str] | None, "Objects to leave out of ui."] = None,
) -> Hierarchy | Ui:
    """Show a scene's or prefab's objects and components. Start here. Needs no Editor.

    Notes:
        On the files, nested prefabs and variants are expanded with their overrides, additions and
        removals. Objects that were added anywhere inside a model show as its children.

        `ui` lists elements of the kinds `button`, `toggle`, `slider`, `dropdown`, `input`,
        `scroll`, `label` and `control`. Their places are points for `pointer`, from the bottom
        left. The path of a UI Toolkit element starts with its document's GameObject.

        With `width`, `height`, `show` or `hide`, the saved files are read even if an Editor is
        open. The screen is 1920 by 1080 by default, and a side can have 8192 pixels. `show` also
        shows an object's parents, and overrules an alpha or a scale of 0 and a disabled Canvas.
        Layout covers the canvas scaler, anchors, layout groups and elements, fitters, sliders,
        scrollbars, scroll views and masks. The content of a scroll view may be off the screen.
        These are `unchecked`:

        - The overflow of a text whose font is not on disk, unless it is ASCII in the built-in one.
        - A place that depends on an unreadable font or sprite, an empty text, a script's own layout
          or the screen's DPI, or that is in a prefab with no canvas.
        - A panel that may only be parked, because it is animated or a script that refers to it
          moves, scales or switches objects.
        - UI Toolkit, and canvases in the world, on a texture or on another display.
    """
    staging = Staging(width, height, show, hide)
    if ui:
        if depth is not None:
            raise bad_argument("`ui` is a flat list, so it takes no depth.", "Leave `depth` out.")
        return read_ui(ctx, root, name, offset, staging)
    if any(staging):
        raise bad_argument("`width`, `height`, `show` and `hide` are for `ui`.", "Add `ui`.")
    ctx.require_permitted("scene get_hierarchy")
    source, tree = ctx.target.memory.get("hierarchy", (None, None))
    if not (offset and tree and source == (ctx.state, ctx.options.scene)):
        tree = read_tree(ctx, ctx.options.scene) if ctx.live else _saved_tree(ctx)
        ctx.target.memory["hierarchy"] = ((ctx.state, ctx.options.scene), tree)
    roots = [locate(tree, _resolve_root(ctx, root))] if root is not None else tree.roots
    if name is not None:
        roots = [node for node in walk(roots) if name.casefold() in node.name.casefold()]
    if levels := depth or (1 if name is not None else None):
        roots = [_pruned(node, levels) for node in roots]
    shown = Hierarchy(tree.scene, tree.total, roots, tree.dirty)
    vars(shown)["view"] = View(offset, fixed_depth=depth is not None, flat=name is not None)
    return shown


def _saved_tree(ctx: Context) -> Hierarchy:
    from scenewright.operations.hierarchy.scripts import mark_unknown_scripts

    tree: Hierarchy | None = ctx.kept.get("hierarchy")
    if tree is None:
        tree = ctx.kept["hierarchy"] = read_tree(ctx, ctx.options.scene)
        mark_unknown_scripts(ctx, tree)
    return tree


def read_tree(ctx: Context, scene: str | None) -> Hierarchy:
    """A scene's tree. The caller asks the policy first, if it passes the tree on."""
    found = ctx.peek("scene get_hierarchy", {"path": scene if ctx.live else None})
    roots = [_node(root) for root in found.get("roots") or ()]
    name = found.get("scenePath") or found.get("sceneName") or "untitled"
    return Hierarchy(name, sum(1 for _ in walk(roots)), roots, bool(found.get("isDirty")))


def walk(nodes: list[Node]) -> Iterator[Node]:
    pending = nodes[::-1]
    while pending:
        node = pending.pop()
        yield node
        pending += node.children[::-1]


def locate(tree: Hierarchy, target: Any) -> Node:
    """The one object of the tree that has this id, name or path."""
    locator = locator_of(target)
    if locator is None:
        identifier = live_id(target) or target
        matches = [node for node in tree if node.id == identifier]
    else:
        matches = [node for node in tree if locator.matches(node.path)]
    if len(matches) > 1:
        raise ambiguous(str(target), ((node.id, node.path) for node in matches))
    if matches:
        return matches[0]
    missing = locator or Locator(str(target))
    paths = {node.name: node.path for node in tree} if tree.total < _MOST_COMPARED else {}
    near = [paths[name] for name in get_close_matches(missing.name, paths)]
    raise missing.not_found(near, tree.scene)


def _resolve_root(ctx: Context, root: Any) -> Any:
    """A name is judged across all open scenes, as it is by every other route."""
    locator = locator_of(root)
    if ctx.live and live_id(root):  # This raises for an id from before a restart.
        ctx.peek("component get_properties", {"target": root, "type": "Transform"})
    matches = ctx.find(locator) if locator and not ctx.options.scene else []
    return locator.only(matches).id if locator and len(matches) > 1 else root


def _node(found: dict[str, Any]) -> Node:
    return Node(
        found["name"],
        found["hierarchyPath"],
        found["instanceId"],
        found.get("activeSelf", True),
        [component or MISSING_SCRIPT for component in found.get("components") or ()],
        [_node(child) for child in found.get("children") or ()],
        prefab=found.get("prefab"),
        unexpanded=found.get("unexpanded") or None,
    )


def _pruned(node: Node, levels: int) -> Node:
    children = [_pruned(child, levels - 1) for child in node.children] if levels > 1 else []
    hidden = None if children else sum(1 for _ in walk(node.children)) or None
    return structs.replace(node, children=children, hidden=hidden)
