"""The checks that change nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from typing import Any, cast

from msgspec import convert

from scenewright.core.catalog import Effect, spelling
from scenewright.core.command_table import known_commands
from scenewright.doctor import expected_shapes
from scenewright.doctor.checks import Deviation, Skip, expect
from scenewright.engine.context import Context
from scenewright.operations.support.images import decode_png
from scenewright.pipeline.backend import LiveBackend
from scenewright.pipeline.extras.snippets import SNIPPETS, prelude_of, snippet_body
from scenewright.pipeline.protocol.versions import Dialect, dialect_of

_RELIED_ON = {
    "gameobject create": "name primitive parent",
    "gameobject create_many": "name count positions",
    "gameobject find": "name include-inactive",
    "gameobject set_transform": "target position rotation scale",
    "component add": "target type",
    "component get_fields": "target component field",
    "component set_field": "target component field value",
    "material set_properties": "material properties",
    "asset delete": "asset confirm dry-run",
    "scene create": "path additive",
    "scene open": "path additive",
    "scene save": "",
    "console get": "tail level since",
    "script eval": "code",
    "script recompile": "",
    "test run": "mode filter async-tests",
    "editor.playmode start": "",
    "editor.playmode stop": "",
    "capture game_view": "width height",
    "capture scene_view": "width height",
}
_AWKWARD_TEXT = "é 日本 $a.b"
_EDGE = 64


def reading_checks(
    ctx: Context, *, windowed: bool
) -> Iterator[tuple[str, Callable[[], str | None]]]:
    yield "dialect", partial(_dialect, ctx)
    yield "catalog: commands", partial(_commands, ctx)
    yield "catalog: effects", partial(_effects, ctx)
    for command in expected_shapes.READS:
        yield f"result: {command}", partial(_result, ctx, command)
    yield "result: objects and fields", partial(_objects, ctx)
    yield "result: job batch", partial(_batch, ctx)
    yield "result: script eval", partial(_evaluation, ctx)
    for snippet in _snippets():
        yield f"compiles: {snippet}", partial(_compiles, ctx, snippet)
    yield "capture: the Game view's size", partial(_game_size, ctx)
    for view in ("game_view", "scene_view", "asset"):
        yield f"capture: {view}", partial(check_capture, ctx, view, windowed)


def _editor(ctx: Context) -> LiveBackend:
    return cast(LiveBackend, ctx.editor("The self-test"))


def _dialect(ctx: Context) -> str:
    editor = _editor(ctx)
    dialect = editor.dialect(ctx.deadline)
    declared = dialect_of(editor.get("/api/status", ctx.deadline).get("capabilities") or ())
    expect("The version by its capabilities", declared.label, dialect.label)
    delete = ctx.resolve("asset delete")
    expect(
        "A command's name",
        delete.wire,
        "asset delete" if dialect >= Dialect.GROUPED else "delete_asset",
    )
    spelt = delete.by_spelling[spelling("dry-run")].wire
    expect("A parameter's name", spelt, "dry-run" if dialect >= Dialect.KEBAB else "dry_run")
    return f"Pipeline {dialect.label}"


def _commands(ctx: Context) -> str:
    catalog = ctx.catalog
    missing = [
        name
        for name in (*_RELIED_ON, *expected_shapes.READS)
        if name not in catalog and not known_commands()[name].since
    ]
    for name, parameters in _RELIED_ON.items():
        if name in catalog:
            missing += [
                f"{name} --{key}"
                for key in parameters.split()
                if spelling(key) not in catalog[name].by_spelling
            ]
    if missing:
        raise Deviation(f"Missing: {', '.join(dict.fromkeys(missing))}")
    listed = [command for command in catalog if command.wire]
    unknown = sum(command.known is None for command in listed)
    return f"{len(listed)} commands, {unknown} of them not in our table"


def _effects(ctx: Context) -> None:
    """On older versions the table alone decides what --read-only lets through."""
    if _editor(ctx).dialect(ctx.deadline) < Dialect.STABLE:
        raise Skip("Effects are declared from Pipeline 1.0.")
    if differing := [
        f"{command.name} ({command.effect}, ours {command.known.effect})"
        for command in ctx.catalog
        if command.wire
        and command.known
        and (command.effect is Effect.READ) != (command.known.effect == Effect.READ)
    ]:
        raise Deviation(f"Our table disagrees on: {', '.join(differing)}")


def _result(ctx: Context, command: str) -> None:
    params, shape = expected_shapes.READS[command]
    convert(ctx.poll(command, params), shape)


def _objects(ctx: Context) -> None:
    expect("A search with no match", ctx.peek("gameobject find", {"name": _AWKWARD_TEXT}), [])
    roots = convert(ctx.peek("scene get_hierarchy"), expected_shapes.Tree).roots
    if not roots:
        raise Skip("The scene is empty.")
    found = convert(
        ctx.peek("gameobject find", {"name": roots[0].name, "include-inactive": True}),
        list[expected_shapes.Identity],
    )
    if roots[0].instance_id not in [identity.instance_id for identity in found]:
        raise Deviation("A search by name missed an object of the hierarchy.")
    fields = ctx.peek(
        "component get_fields",
        {"target": roots[0].instance_id, "component": roots[0].components[0]},
    )
    if "m_LocalPosition" not in [
        field.name for field in convert(fields, list[expected_shapes.FieldShape])
    ]:
        raise Deviation("A transform has no field m_LocalPosition.")


def _batch(ctx: Context) -> None:
    reply = ctx.call(
        "job batch",
        {"operations": [{"command": "authoring get_root"}, {"command": "scene list_open"}]},
    )
    expect("The steps' success", [step["success"] for step in reply["results"]], [True, True])
    convert(reply["results"][0]["result"], expected_shapes.RootShape)


def _evaluation(ctx: Context) -> None:
    expect(
        "A returned text",
        ctx.call("script eval", {"code": f'return "{_AWKWARD_TEXT}";'}),
        _AWKWARD_TEXT,
    )


def _snippets() -> list[str]:
    """Our C#, less the files that are only put before others."""
    texts = {file.stem: file.read_text(encoding="utf-8") for file in SNIPPETS.glob("*.cs")}
    return sorted(texts.keys() - {prelude_of(text) for text in texts.values()})


def _compiles(ctx: Context, snippet: str) -> None:
    """Compile it as the body of a function that is never called."""
    body = snippet_body(snippet)
    code = f"System.Func<string[], object> unused = inputs => {{\n{body}\n}};\nreturn true;"
    expect("The result", ctx.call("script eval", {"code": code}), True)


def _game_size(ctx: Context) -> str:
    width, height = convert(ctx.call("capture get_game_size"), tuple[int, int])
    return f"{width}×{height}"


def check_capture(ctx: Context, view: str, windowed: bool) -> str:
    from PIL import Image

    if not windowed:
        raise Skip("The Editor is in batch mode.")
    data = decode_png(str(ctx.call(f"capture {view}", _capture_params(ctx, view))["base64"]))
    try:
        with Image.open(BytesIO(data or b"")) as image:
            width, height = image.convert("RGB").size
    except (OSError, SyntaxError):  # Pillow raises the latter for a broken chunk.
        raise Deviation("The reply holds no PNG that decodes.") from None
    return f"{width}×{height}"


def _capture_params(ctx: Context, view: str) -> dict[str, Any]:
    if view == "editor":
        return {"max-resolution": _EDGE}
    if view != "asset":
        return {"width": _EDGE, "height": _EDGE}
    for kind in ("Material", "SceneAsset"):
        if assets := ctx.peek("asset find", {"type": kind, "limit": 1}):
            return {"asset": assets[0]["assetPath"], "size": _EDGE}
    raise Skip("The project has no material or scene to show.")
