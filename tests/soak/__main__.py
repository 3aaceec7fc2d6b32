"""Usage: python -m tests.soak [SEED [CALLS]]"""

import sys
import tempfile
from pathlib import Path

from tests.soak.run import DEADLINE, soak

# What a thread may need to be scheduled and to word its error.
GRACE = 0.5

seed = int(sys.argv[1]) if len(sys.argv) > 1 else 1
calls = int(sys.argv[2]) if len(sys.argv) > 2 else 10_000
with tempfile.TemporaryDirectory() as folder:
    findings = soak(Path(folder), seed, calls)
slowest = max(findings.durations)
if slowest > DEADLINE + GRACE:
    findings.violations.append(f"a call took {slowest:.2f} s")
print(
    f"seed {seed}: {calls:,} calls, the slowest {slowest:.2f} s, with a deadline of {DEADLINE:g} s"
)
print(f"{findings.faults.total():,} faults: {dict(findings.faults.most_common())}")
print(f"{findings.outcomes.total():,} writes: {dict(findings.outcomes.most_common())}")
print(f"reads by id: {dict(findings.reads_by_id.most_common())}")
print(*findings.violations, f"{len(findings.violations)} violations", sep="\n")
sys.exit(bool(findings.violations))
