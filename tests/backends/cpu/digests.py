"""Prints a digest of each case's CPU image as JSON, for comparison between machines and settings.

Each case is rendered with its own format and with a float format, which exposes every rounding difference. The argument
`interpreted`, `quick` or `optimized` forces that tier for every routine.
"""

import argparse
import hashlib
import json
from pathlib import Path

import shaderproof
from shaderproof.config.settings import find_project
from shaderproof.jit import Routine, Tier
from shaderproof.runner.discovery import discover_entries


def compute_digest(entry, **keys):
    case = f"{project.root / entry.file}::{entry.variant}" if entry.variant else project.root / entry.file
    return hashlib.sha256(shaderproof.render(case, **keys).tobytes()).hexdigest()[:16]


def force_tier(tier):
    """Makes every routine that would be interpreted, and every shader, start at `tier` and stay there."""
    initialize = Routine.__init__

    def initialize_at_tier(routine, parameters, key, body, first_tier, hot_tier=None):
        initialize(routine, parameters, f"{tier.name} {key}", body, tier if hot_tier else max(tier, first_tier))

    Routine.__init__, Routine.raise_tier = initialize_at_tier, lambda *_: None


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tier", nargs="?", choices=[tier.name.lower() for tier in Tier])
    parser.add_argument("--step", type=int, default=1, metavar="N", help="render every Nth case")
    options = parser.parse_args()
    if options.tier:
        force_tier(Tier[options.tier.upper()])
    project = find_project(Path(__file__).resolve().parents[3])
    print(
        json.dumps(
            {
                entry.id: [compute_digest(entry), compute_digest(entry, format="float")]
                for entry in list(discover_entries(project))[:: options.step]
            },
            indent=1,
        )
    )
