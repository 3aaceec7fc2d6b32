"""What uses an asset or an object, and what it uses, in a project's saved files."""

from __future__ import annotations

from typing import Annotated

from scenewright.analysis.references.result import ReferencesResult
from scenewright.core.catalog import Effect
from scenewright.core.objects import locator_of
from scenewright.core.operation import Target, operation
from scenewright.core.paging import Limit, Offset
from scenewright.core.results import SAVED
from scenewright.engine.context import Context


@operation(Effect.READ, timeout=600, positional=("target",))
def references(
    ctx: Context,
    target: Annotated[Target, "An asset, a folder, an object, a class, or `Class.member`."],
    offset: Offset = 0,
    limit: Limit = None,
    transitive: Annotated[bool, "Also what uses its users, up to the scenes."] = False,
    allow_unread: Annotated[bool, "Pass although a file that may use it is unread."] = False,
) -> ReferencesResult:
    """List what uses an asset, an object or code, down to the field, and what it uses.

    Notes:
        A GUID works after its asset is deleted. An object's users include the instances that
        override it or add to it, and a class's include those of its subclasses. For a method they
        are listeners and animation events, and for a field the places where it is saved, overridden
        or animated. These kinds of use are found:

        - A GUID in any text file, such as build settings, Addressables, import settings, assembly
          definitions, graphs, UXML and USS, and in binary terrain and lighting data. A use of a
          folder counts for what is in it.
        - A path that starts with `Assets/` or `Packages/` in a C# string or a saved field. In other
          text, such as a shader or a Tiled or LDtk map, it may also be relative.
        - A name that C# gives as a literal or a constant to `LoadScene`, `Resources.Load`,
          `Shader.Find` and their like, hands to a loader of its own, or compares with a scene's
          name. Also a shader's `Fallback` and `UsePass`, and the textures and materials that a
          model finds by name.
        - A class in a managed reference, a UXML element, a USS selector or a shader's
          `CustomEditor`.

        `inCode` lists the scripts that have the name as a word, which is not a compiler's answer.
        `loadedBy` says if an asset lies in Resources, StreamingAssets or an asset bundle.
    """
    from scenewright.analysis.references.run import finder_for, references

    ctx.note(SAVED)
    scene = ctx.file_resolver.active_scene
    if scene is None and locator_of(target) and ctx.live:
        active = (opened["path"] for opened in ctx.peek("scene list_open") if opened["isActive"])
        scene = next(active, None) or None
    if finder := ctx.kept.get("references"):
        finder.resume(ctx.deadline)
    else:
        finder = ctx.kept["references"] = finder_for(ctx.files, ctx.deadline, target)
    return references(
        finder,
        target=target,
        scene=scene,
        transitive=transitive,
        allow_unread=allow_unread,
        offset=offset,
        limit=limit,
    )
