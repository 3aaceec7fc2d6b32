"""Projects for tests that need no Editor."""


def empty_project(root, packages=("com.unity.pipeline",), unity="6000.3.5f1"):
    for folder in ("Assets", "ProjectSettings", "Packages"):
        (root / folder).mkdir(parents=True)
    (root / "ProjectSettings/ProjectVersion.txt").write_text(
        f"m_EditorVersion: {unity}\n", encoding="utf-8"
    )
    dependencies = ", ".join(f'"{name}": "1.0.0"' for name in packages)
    (root / "Packages/manifest.json").write_text(
        f'{{"dependencies": {{{dependencies}}}}}', encoding="utf-8"
    )
    return root.resolve()
