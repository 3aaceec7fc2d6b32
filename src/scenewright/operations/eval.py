"""Running the caller's C# in the Editor."""

from __future__ import annotations

from typing import Annotated, Any

from scenewright.core.catalog import Effect
from scenewright.core.errors import Failed, Refused
from scenewright.core.operation import operation
from scenewright.core.results import Result
from scenewright.engine.context import Context
from scenewright.operations.finishing import finish
from scenewright.operations.run import bounded_json
from scenewright.operations.support.logs import ErrorWatch, LogEntry, logged_lines


class Evaluation(Result):
    value: Any
    logged_errors: list[LogEntry]

    @property
    def is_shown_whole(self) -> bool:
        return True

    def text(self, budget: int) -> str:
        logged = logged_lines(self.logged_errors, budget // 3)
        return "\n".join([bounded_json(self.value, budget - sum(map(len, logged))), *logged])


@operation(
    Effect.DESTRUCTIVE,
    tool=True,
    works_offline=False,
    positional=("code",),
    routing=("project", "timeout"),
)
def eval(
    ctx: Context, code: Annotated[str, "Statements ending in `return x;`, or one expression."]
) -> Evaluation:
    """Run C# for what no command does. Needs an Editor."""
    if not code.strip():
        raise Refused(
            "There is no code to run.", fix="Give C#, such as `return 1 + 1;`.", code="bad_argument"
        )
    ctx.editor("eval")
    call = ctx.prepare("script eval", {"code": code})
    watch = ErrorWatch(ctx)
    try:
        value = ctx.execute([call])[0].unwrap()
    except Failed as failure:
        if failure.code == "compile_error":
            raise _with_source_lines(failure, code) from None
        message = "\n".join([failure.message, *logged_lines(watch.errors(), 2000)])
        raise Failed(message, fix=failure.fix, code=failure.code, result=failure.result) from None
    return Evaluation(finish(ctx, call, value), watch.errors())


def _with_source_lines(failure: Failed, code: str) -> Failed:
    source = dict(enumerate(code.split("\n"), 1))
    lines = ["The code does not compile:"]
    for diagnostic in failure.result["diagnostics"]:
        place = f"line {diagnostic['line']}, col {diagnostic['column']}"
        lines.append(f"{place}: error {diagnostic.get('id')}: {diagnostic['message']}")
        lines.append(f"    {source.get(diagnostic['line'], '').strip()[:200]}")
    return Failed("\n".join(lines), fix=failure.fix, code=failure.code, result=failure.result)
