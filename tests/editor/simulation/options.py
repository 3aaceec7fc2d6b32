"""What a test can choose about the simulated Editor. Durations are in seconds."""


class Options:
    # Read at launch.
    version = "1.0"
    scene = "Assets/Scenes/Main.unity"  # Opened, or created empty. None gives an untitled scene.
    server = (
        True  # False: a live process with no descriptor, as in Safe Mode or without the package.
    )
    port = 0
    wide_ids = False  # Unsigned 64-bit instance ids, as from Unity 6000.4.
    batch_mode = False
    role = "main"

    # The rest can also be changed while it runs.
    tick = 0.016
    urp = False
    input_system = True  # Without it the input commands are still listed, and fail.
    gpu = True  # Batch mode has none either.
    noisy_captures = False  # PNGs that do not compress: about three bytes a pixel.
    settling = False  # The first import: main-thread commands get 503.
    main_thread_timeout = 60.0  # When the request names none; always in 0.4.
    idle_timeout = 15.0

    reload_duration = 0.05
    compile_duration = 0.02
    reload_delay = 0.02  # Between a compile's `completed` and its reload.
    stale_compile_status = (
        0.0  # For this long after a trigger, the status is an earlier compile's `completed`.
    )

    play_delay = 0.01  # Between the answer to start or stop and the change.
    reload_on_play = True
    reload_on_stop = False
    play_refused = False  # Start is accepted, and the Editor stays stopped.
    frames_advance = True
    focused = True  # Unfocused, frames advance only with Run In Background.
    members = None  # Static members for `job wait`: {"Game.Score": 3}.

    # Each {"name", "outcome": "Passed" | "Failed" | "Skipped" | "Inconclusive", "mode": "editor" | "playmode",
    # "message", "stack", "assembly", "categories", "explicit"}; only the name is needed.
    tests = ()
    test_duration = 0.02
    test_error = None  # A run ends with the status `error` and this message.

    audit_findings = ()  # Rows keyed by the CSV's columns.
    audit_outcome = "completed"  # Or failed, interrupted, unavailable, busy, error.
    work_duration = 0.05  # Of an audit, a build, a bake or a package change.
    work_error = None  # A build, a bake or a package change fails with this message.
    progress = None  # What /api/progress shows, in place of the running work's own.
    performance = None  # Merged into the defaults by section: {"frameTiming": {"available": True}}.
    menu_items = ()  # Added to the built-in ones.
    hidden_commands = ()  # Left out of the catalog, and not found when called.

    def update(self, values):
        for name, value in values.items():
            if not hasattr(Options, name):
                raise ValueError(f"The simulated Editor has no option {name!r}.")
            setattr(self, name, value)
