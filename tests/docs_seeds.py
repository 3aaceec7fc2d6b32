"""What a page's examples need besides the demo project.

A function named as the page (`agent_loop` for agent-loop.md) is called with each Editor started for it. One with
`_files` after that name is called once, with the project's folder.
"""


def python(editor):
    editor.on_eval("No save file", logs=[("error", "No save file")])
