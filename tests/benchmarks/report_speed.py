"""Times writing the report and opening it in Chromium: python tests/benchmarks/report_speed.py

Every case has its own golden, a lit and textured sphere of 256x256 pixels. "Opens" is the time from the start of
navigation until the first case's images, or the gallery's, are displayed. "Loaded" is the time until the browser has
parsed the whole file. "Browser CPU" is the CPU time of all its processes until then, which is insensitive to machine
load. Each is the median of three loads in new tabs. Writing is measured in CPU time.

The last run is then reviewed. A search is timed from each key press to the next frame, and accepting all cases and
undoing that from the click until the page shows the result. `--review` skips the other runs.
"""

import argparse
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path
from threading import Thread

import numpy as np
from msgspec.structs import replace
from playwright.sync_api import sync_playwright

from shaderproof import report
from shaderproof.config.settings import find_project
from shaderproof.report.review import Review
from shaderproof.report.server import ReviewServer
from shaderproof.runner import golden_format
from shaderproof.runner.causes.results import Cause, FileChange
from shaderproof.runner.spool import Spool

sys.path.insert(0, str(Path(__file__).parents[1]))
from report import samples
from report.browser_helpers import find_chromium

RUNS = [(1000, 0), (5000, 0), (5000, 250), (5000, 5000)]  # cases, and failures among them

FIRST_IMAGE_SCRIPT = """
window.shown = new Promise((resolve) => {
    const poll = () => {
        const values = document.querySelector("main[data-view=cases] .pixel-value");
        const ready = values || document.querySelector(".card img")?.complete;
        requestAnimationFrame(ready ? () => resolve(performance.now()) : poll);
    };
    poll();
});
"""

KEY_LATENCY_SCRIPT = """() => {
    window.latencies = [];
    addEventListener("keydown", ({ timeStamp }) =>
        requestAnimationFrame(() => setTimeout(() => latencies.push(performance.now() - timeStamp))),
    );
}"""


def create_sphere_image():
    y, x = np.mgrid[-1.4:1.4:256j, -1.4:1.4:256j]
    z = np.sqrt(np.maximum(0, 1 - x * x - y * y))
    light = 0.2 + np.maximum(0, 0.6 * z - 0.4 * x - 0.5 * y)
    texture = 0.75 + 0.25 * np.sin(np.dstack([17 * x, 13 * y, 19 * z]))
    return np.where(z[..., None] > 0, 230 * texture * light[..., None], (48, 77, 120)).clip(0, 255).astype(np.uint8)


def make_unique_png(png, case_index):
    """Append `case_index` to `png`, so that the report cannot deduplicate it. Encoding would take minutes."""
    return png and png + case_index.to_bytes(4)


def create_run(case_count, failure_count):
    image = create_sphere_image()
    passing, failing = (
        samples.create_compared_case("", image, image),
        samples.create_compared_case("", image, np.roll(image, 1, 0)),
    )
    spool, failed_ids_by_include = Spool(), {}
    for case_index in range(case_count):
        case = failing if case_index < failure_count else passing
        backends = {
            name: replace(
                outcome,
                **{key: make_unique_png(getattr(outcome, key), case_index) for key in ("image", "ssim_map", "marks")},
            )
            for name, outcome in case.backends.items()
        }
        name = f"directory{case_index % 50}/case{case_index}"
        if case is failing:
            failed_ids_by_include.setdefault(case_index % 50, []).append(name)
        spool.add_result(
            replace(
                case,
                id=name,
                file=name,
                golden_path=f"golden/{name}.png",
                golden=make_unique_png(case.golden, -case_index % 2**32),
                backends=backends,
                dependencies=[f"Shaders/Include{index}.hlsl" for index in range(case_index % 50, case_index % 50 + 20)],
            )
        )
    causes = [
        Cause(changes=(FileChange(f"Shaders/Include{index}.hlsl"),), cases=tuple(ids), image_count=len(ids))
        for index, ids in failed_ids_by_include.items()
    ]
    return replace(spool.create_run("project", {"cpu": "CPU", "gpu": "GPU"}, {}, 1.0), causes=causes)


def get_cpu_times(session):
    return {process["id"]: process["cpuTime"] for process in session.send("SystemInfo.getProcessInfo")["processInfo"]}


def measure_page_load(browser, index):
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.add_init_script(FIRST_IMAGE_SCRIPT)
    session = browser.new_browser_cdp_session()
    before = get_cpu_times(session)
    page.goto(index.as_uri())
    opens, loaded = (
        page.evaluate("shown"),
        page.evaluate("performance.getEntriesByType('navigation')[0].domComplete"),
    )
    cpu_seconds = sum(seconds - before.get(process, 0) for process, seconds in get_cpu_times(session).items())
    page.close()
    return opens / 1000, loaded / 1000, cpu_seconds


def measure_review(browser, run, root):
    (root / "shaderproof.toml").touch()
    for case in run.cases:
        (root / case.golden_path).parent.mkdir(parents=True, exist_ok=True)
        (root / case.golden_path).write_bytes(case.golden)
    with ReviewServer(run, Review(find_project(root), run)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(120_000)
        page.goto(server.url)
        page.get_by_role("searchbox").focus()
        page.evaluate(KEY_LATENCY_SCRIPT)
        page.keyboard.type("include3 directory2 case", delay=120)
        latencies = page.evaluate("latencies")
        print(f"Search: median {statistics.median(latencies):.0f} ms, maximum {max(latencies):.0f} ms per key")
        page.get_by_role("searchbox").fill("")
        for verb, accepted_count in [("Accept", run.failed), ("Undo", 0)]:
            start, cpu_start = time.perf_counter(), time.process_time()
            page.get_by_role("button", name=f"{verb} {run.failed:,}").click()
            page.locator(".progress b", has_text=re.compile(f"^{accepted_count:,} accepted")).wait_for()
            seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
            print(f"{verb} {run.failed:,}: {seconds:.1f} s, and {cpu_seconds:.1f} CPU s in the server")
        server.shutdown()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--review", action="store_true", help="measure only the last run and its review")
    runs = RUNS[-1:] if parser.parse_args().review else RUNS
    print(f"Each golden has {len(golden_format.encode_golden(create_sphere_image())) / 1000:.0f} kB.")
    print(" cases failed  write s    MB  opens s  loaded s  browser CPU s")
    with sync_playwright() as driver, tempfile.TemporaryDirectory() as directory:
        browser = driver.chromium.launch(executable_path=find_chromium())
        for case_count, failure_count in runs:
            run = create_run(case_count, failure_count)
            start = time.process_time()
            index = report.write_reports(run, Path(directory))
            writing, megabytes = time.process_time() - start, index.stat().st_size / 1e6
            measurements = [measure_page_load(browser, index) for _ in range(3)]
            opens, loaded, cpu_seconds = map(statistics.median, zip(*measurements, strict=True))
            print(
                f"{case_count:6} {failure_count:6} {writing:8.2f} {megabytes:5.0f} "
                f"{opens:8.2f} {loaded:9.2f} {cpu_seconds:14.2f}"
            )
        measure_review(browser, run, Path(directory))


if __name__ == "__main__":
    main()
