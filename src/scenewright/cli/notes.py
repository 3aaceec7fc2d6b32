"""Help for the parameters that declare none, to keep MCP's tool list small."""

NOTES = {
    "allow_errors": "Pass although the game logs errors.",
    "camera": "The camera's name.",
    "dry_run": "Report the plan and every problem, and change nothing.",
    "fail_fast": "Stop at the first failure.",
    "filter_type": "What the filter is matched against.",
    "height": "In pixels.",
    "include_explicit": "Also run tests marked Explicit.",
    "limit": "How many to show.",
    "max_parallelism": "Accepted and echoed.",
    "mode": "Which tests to run.",
    "overwrite": "Replace the file if it exists.",
    "parallel": "Accepted and echoed. Unity has one queue, so steps always run in order.",
    "source": "Screen or camera for the Game view; preview or icon for an asset.",
    "state": "The state to reach.",
    "width": "In pixels.",
}
