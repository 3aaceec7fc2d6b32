"""What users ask for. Each operation's module is imported when it is first needed."""

from __future__ import annotations

from importlib import import_module

from scenewright.core.operation import DECLARED, Operation

MODULES = {
    "editors": "operations.editors",
    "status": "operations.status",
    "find_commands": "operations.find_commands",
    "query": "operations.commands",
    "run": "operations.commands",
    "batch_execute": "batch.execute",
    "hierarchy": "operations.hierarchy",
    "inspect": "operations.inspect",
    "console": "operations.console",
    "compile": "operations.compile",
    "test": "operations.test",
    "play": "operations.play",
    "playtest": "batch.playtest",
    "capture": "operations.capture",
    "eval": "operations.eval",
    "audit": "operations.audit",
    "performance": "operations.performance",
    "evals": "operations.evals",
    "check": "operations.check",
    "diff": "operations.diff",
    "references": "operations.references",
    "doctor": "operations.doctor",
}


def get_operation(name: str) -> Operation:
    if name not in DECLARED:
        import_module(f"scenewright.{MODULES[name]}")
    return DECLARED[name]


def all_operations() -> list[Operation]:
    return [get_operation(name) for name in MODULES]
