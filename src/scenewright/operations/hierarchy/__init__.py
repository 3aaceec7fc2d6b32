"""The scene tree."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Any

from scenewright.core.catalog import Effect, did_you_mean
from scenewright.core.errors import Failed
from scenewright.core.objects import ambiguous, live_id, scene_path
from scenewright.core.operation import Target, operation
from scenewright.core.results import Record, Result
from scenewright.operations.context import Context


class Node(Record, omit_defaults=True):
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


class View(Record):
    """How the tree is shown as text."""

    offset: int = 0
    fixed_depth: bool = False
    flat: bool = False


class Hierarchy(Result, dict=True):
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


@operation(Effect.READ, positional=("root",))
def hierarchy(
    ctx: Context,
    root: Annotated[Target, "Only this object and what is below it."] = None,
    depth: Annotated[int | None, "Levels to show.", range(1, 1000)] = None,
    name: Annotated[str | None, "List the objects whose name holds this."] = None,
    offset: Annotated[int, "Next page of the last answer.", range(10**9)] = 0,
) -> Hierarchy:
    """Show the scene's objects with their ids and components."""
    scene, tree = ctx.site.memory.get("hierarchy", (None, None))
    if not (offset and tree and scene == ctx.options.scene):
        tree = read_tree(ctx, ctx.options.scene)
        ctx.site.memory["hierarchy"] = (ctx.options.scene, tree)
    roots = [locate(tree, root)] if root is not None else tree.roots
    if name is not None:
        roots = [node for node in walk(roots) if name.casefold() in node.name.casefold()]
    if levels := depth or (1 if name is not None else None):
        roots = [_pruned(node, levels) for node in roots]
    shown = Hierarchy(tree.scene, tree.total, roots, tree.dirty)
    vars(shown)["view"] = View(offset, fixed_depth=depth is not None, flat=name is not None)
    return shown


def read_tree(ctx: Context, scene: str | None) -> Hierarchy:
    found = ctx.call("scene get_hierarchy", {"path": scene if ctx.live else None})
    roots = [_node(each) for each in found.get("roots") or ()]
    name = found.get("scenePath") or found.get("sceneName") or "untitled"
    return Hierarchy(name, sum(1 for _ in walk(roots)), roots, bool(found.get("isDirty")))


def walk(nodes: list[Node]) -> Iterator[Node]:
    pending = nodes[::-1]
    while pending:
        node = pending.pop()
        yield node
        pending += node.children[::-1]


def locate(tree: Hierarchy, target: Any) -> Node:
    """The one object with this id or path, or else with this name at any depth."""
    identifier, path = live_id(target) or target, scene_path(target)
    matches = [node for node in tree if node.id == identifier or node.path == path]
    matches = matches or [node for node in tree if node.name == target]
    if len(matches) > 1:
        raise ambiguous(str(target), ((node.id, node.path) for node in matches))
    if not matches:
        names = {node.name for node in tree} if tree.total < 5000 else ()
        fix = did_you_mean(str(target).rpartition("/")[2], names) + "Search with `hierarchy` and its `name`."
        raise Failed(f"No object in {tree.scene} matches {target!r}.", fix=fix, code="not_found")
    return matches[0]


def _node(found: dict[str, Any]) -> Node:
    return Node(
        found["name"],
        found["hierarchyPath"],
        found["instanceId"],
        found.get("activeSelf", True),
        [component or "(missing script)" for component in found.get("components") or ()],
        [_node(child) for child in found.get("children") or ()],
        prefab=found.get("prefab"),
        unexpanded=found.get("unexpanded") or None,
    )


def _pruned(node: Node, levels: int) -> Node:
    children = [_pruned(child, levels - 1) for child in node.children] if levels > 1 else []
    hidden = None if children else sum(1 for _ in walk(node.children)) or None
    return Node(
        node.name, node.path, node.id, node.active, node.components, children, hidden, node.prefab, node.unexpanded
    )
