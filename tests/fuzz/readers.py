"""Fuzzes the graph, scene and prefab readers. Run it in `tests`: `python -m fuzz.readers DIRECTORY SECONDS [GRAPH...]`.

Each input is one file of the sample project with mutated objects. Each GRAPH is a further seed, which replaces the
sample's graph. DIRECTORY receives the shortest input and the traceback for each exception type and source location.
Exceeding the time limit is also a fault. Linux and macOS.
"""

import random
import sys
import tempfile
import time
import warnings
from collections import Counter
from pathlib import Path

from fuzz import project_files
from fuzz.faults import limit_time, save_fault
from sample_project import write_sample_project
from unity_projects import UnityProjectBuilder


def fuzz_readers(root, fault_directory, seconds, graph_paths):
    """Return the number of inputs by outcome, after `seconds` of CPU time in the sample project at `root`."""
    write_sample_project(UnityProjectBuilder(root))
    seeds = [(name, (root / name).read_bytes()) for name in project_files.FILE_NAMES]
    real_seeds = [(project_files.FILE_NAMES[0], path.read_bytes()) for path in graph_paths]
    rng, outcomes, deadline = random.Random(), Counter(), time.process_time() + seconds
    while time.process_time() < deadline:
        revision = outcomes.total()
        name, valid = rng.choice(rng.choice([seeds, real_seeds or seeds]))
        data = project_files.mutate_objects(valid, rng)
        try:
            with limit_time():
                outcomes["accepted" if project_files.read_mutant(root, name, data, revision) else "rejected"] += 1
        except Exception as error:
            outcomes[save_fault(fault_directory, error, data)] += 1
    return outcomes


if __name__ == "__main__":
    (directory := Path(sys.argv[1])).mkdir(parents=True, exist_ok=True)
    warnings.simplefilter("error")
    with tempfile.TemporaryDirectory() as project_root:
        print(dict(fuzz_readers(Path(project_root), directory, float(sys.argv[2]), list(map(Path, sys.argv[3:])))))
