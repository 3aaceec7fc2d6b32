"""Just enough of Unity's text format to keep scenes, prefabs and materials in real files."""

import json
import re

HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"


def document(class_id, file_id, kind, lines):
    return f"--- !u!{class_id} &{file_id}\n{kind}:\n" + "".join(f"  {line}\n" for line in lines)


def documents(text):
    """Yield each document's file id, class name and top-level values as raw text."""
    for file_id, kind, body in re.findall(
        r"^--- !u!\d+ &(-?\d+)\n(\w+):\n((?: .*\n?)*)", text, re.MULTILINE
    ):
        values = re.findall(r"^  (\w[\w ]*): ?(.*(?:\n  [- ].*)*)", body, re.MULTILINE)
        yield int(file_id), kind, dict(values)


def flow(keys, values):
    return "{" + ", ".join(f"{key}: {value}" for key, value in zip(keys, values, strict=True)) + "}"


def parse_flow(text):
    return dict(re.findall(r"(\w+): ([^,}]+)", text))


def file_ids(text):
    return [int(number) for number in re.findall(r"fileID: (-?\d+)", text)]


def quote(text):
    return (
        text
        if re.fullmatch(r"[A-Za-z][\w ().-]*(?<! )", text, re.ASCII)
        else json.dumps(text, ensure_ascii=False)
    )


def unquote(text):
    if text.startswith('"'):
        return json.loads(re.sub(r"\n\s*", " ", text).replace("\\x", "\\u00"), strict=False)
    return text[1:-1].replace("''", "'") if text.startswith("'") else text


def sequence(name, items):
    return [f"{name}:", *(f"- {item}" for item in items)] if items else [f"{name}: []"]
