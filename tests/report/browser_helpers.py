"""Locates Chromium, and reads the contents of a page."""

import os
import shutil

EXECUTABLE_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
INSTALL_PATHS = (
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    os.path.expandvars(r"%ProgramFiles%\Google\Chrome\Application\chrome.exe"),
)


def find_chromium():
    return next(filter(None, map(shutil.which, EXECUTABLE_NAMES + INSTALL_PATHS)), None)


def expect(locator):
    """Wraps Playwright's `expect`. The import is lazy, so that a missing Playwright only skips the browser tests."""
    from playwright import sync_api

    sync_api.expect.set_options(timeout=20_000)
    return sync_api.expect(locator)


def get_button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def list_case_ids(page, name="Cases"):
    options = page.get_by_role("listbox", name=name).get_by_role("option")
    return options.evaluate_all("(cells) => cells.map((cell) => cell.title)")


def expect_case(page, case_id):
    expect(page.locator(".detail > header h2")).to_have_text(case_id)


def expect_review_state(page, case_id, accepted_count, rejected_count, remaining_count):
    counts = f"{accepted_count} accepted, {rejected_count} rejected, {remaining_count} remaining"
    expect(page.locator(".progress b")).to_have_text(counts)
    expect_case(page, case_id)


def press_keys(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def wait_for_redraw(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def get_canvas_position(canvas, x, y, size=64):
    """Returns the canvas position of the center of pixel (`x`, `y`) of a square image that is zoomed to fit."""
    box = canvas.bounding_box()
    scale = float(canvas.page.locator(".zoom").inner_text().rstrip("%")) / 100
    return {
        "x": box["width"] / 2 + (x + 0.5 - size / 2) * scale,
        "y": box["height"] / 2 + (y + 0.5 - size / 2) * scale,
    }


def read_canvas_color(canvas, position):
    wait_for_redraw(canvas.page)
    return canvas.evaluate(
        """(canvas, { x, y }) => {
            const copy = new OffscreenCanvas(1, 1).getContext("2d");
            copy.drawImage(canvas, -Math.floor(x), -Math.floor(y));
            return [...copy.getImageData(0, 0, 1, 1).data.slice(0, 3)];
        }""",
        position,
    )


def read_pixel_color(canvas, x, y):
    return read_canvas_color(canvas, get_canvas_position(canvas, x, y))


def read_pixel_values(page):
    """Returns the pixel values displayed below the images, by label."""
    wait_for_redraw(page)
    rows = (text.split("\n") for text in page.locator(".pixel-value").all_inner_texts())
    return {label: values for label, *values in rows}
