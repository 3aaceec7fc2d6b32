"""Our way to do what MCP for Unity's other tools and actions do."""

_EDIT_CODE = "Edit the file with your own tools or `asset write_text`, then `compile`."
_IMPORT = "Make the file by other means, then use `asset import`."
_STAGE = "Name a prefab's objects as Assets/X.prefab:Child in any command, or use modify_contents."

OTHER_TOOLS = {
    "apply_text_edits": _EDIT_CODE,
    "script_apply_edits": _EDIT_CODE,
    "validate_script": "Use `compile`.",
    "delete_script": "Use `manage_script` with the action delete.",
    "find_in_file": "Use `asset read_text`, or your own tools.",
    "get_sha": "Use `asset read_text`, or your own tools.",
    "execute_code": "Use `eval`.",
    "unity_reflect": "Use `eval`.",
    "execute_custom_tool": "Make it a Pipeline command, and give its name as the step's tool.",
    "get_test_job": "Use `test`, which waits for the results.",
    "set_active_instance": "Name the project on the batch.",
    "manage_tools": "Use `find_commands`. Every command can be a step.",
    "generate_audio": _IMPORT,
    "generate_image": _IMPORT,
    "generate_model": _IMPORT,
    "import_model": "Use `asset import`.",
    "import_model_file": "Use `asset import`.",
    "manage_animation": "Use the `animation.animator` and `animation.clip` commands.",
    "manage_build": "Use `build`, or the `build` commands.",
    "manage_camera": "Use `capture`, and `manage_components` for a camera's settings.",
    "manage_graphics": "Use the `lighting`, `settings.graphics` and `settings.quality` commands.",
    "manage_packages": "Use the `package` commands.",
    "manage_physics": "Use `manage_components`, `asset create` and `settings.physics set`.",
    "manage_probuilder": "Use `eval`.",
    "manage_profiler": "Use `performance`, or the `diagnostics` commands.",
    "manage_shader": "Use `asset write_text`, `asset read_text` and `asset delete`.",
    "manage_texture": "Use `asset import` and `asset set_import_settings`.",
    "manage_ui": "Use `asset write_text` for UI Toolkit's files, and `ui create` for uGUI.",
    "manage_vfx": "Use `manage_components` on the ParticleSystem or the renderer.",
}
OTHER_ACTIONS = {
    "manage_prefabs": dict.fromkeys(
        ("open_prefab_stage", "save_prefab_stage", "close_prefab_stage"), _STAGE
    ),
    "manage_script": {
        **dict.fromkeys(("update", "edit", "apply_text_edits"), _EDIT_CODE),
        "validate": "Use `compile`.",
        "get_sha": "Use the action read.",
    },
    "manage_scene": {
        "validate": "Use `check`.",
        "close_scene": "Load the scenes that should stay open.",
        "move_to_scene": "Use `gameobject set_parent` with a parent in that scene.",
        "scene_view_frame": "Use `capture`.",
    },
    "manage_editor": dict.fromkeys(("undo", "redo"), "Use an `atomic` batch, or Edit > Undo."),
}
