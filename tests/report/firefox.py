"""Drives the installed Firefox through WebDriver BiDi.

Playwright requires its own build of Firefox, or BiDi commands that Firefox ESR does not have. `FirefoxPage` has the few
methods of Playwright's `Page` that the cross-browser tests call.
"""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from itertools import count

TIMEOUT_SECONDS = 60

# WebDriver's code points for the keys that are not characters.
KEY_CODES = {
    "Shift": "\ue008",
    "Escape": "\ue00c",
    "ArrowDown": "\ue015",
}

# These keep Firefox offline, and prevent it from starting processes that no test uses.
PREFERENCES = {
    "network.dns.disabled": True,
    "dom.ipc.processPrelaunch.enabled": False,
    "extensions.webextensions.remote": False,
    "fission.autostart": False,
    "layers.gpu-process.enabled": False,
    "media.rdd-process.enabled": False,
    "network.process.enabled": False,
}

REVEAL_ELEMENT_SCRIPT = """(selector) => {
    const element = document.querySelector(selector);
    element.scrollIntoView({ block: "center" });
    return element.getBoundingClientRect();
}"""


def find_firefox():
    """Returns the path of Firefox, or None. Ubuntu's snap is ignored, because it cannot read temporary files."""
    return shutil.which("firefox-esr") or (None if os.path.isdir("/snap") else shutil.which("firefox"))


class FirefoxPage:
    """The first tab of the Firefox at the other end of `socket`. `errors` collects its console output and alerts."""

    def __init__(self, socket):
        self.errors = []
        self.keyboard = self
        self._socket, self._ids = socket, count()
        self._send_command("session.new", capabilities={})
        self._send_command("session.subscribe", events=["log.entryAdded", "browsingContext.userPromptOpened"])
        self._context = self._send_command("browsingContext.getTree")["contexts"][0]["context"]

    def _send_command(self, method, **parameters):
        command_id = next(self._ids)
        self._socket.send(json.dumps({"id": command_id, "method": method, "params": parameters}))
        while (message := json.loads(self._socket.recv(TIMEOUT_SECONDS))).get("id") != command_id:
            self.errors.append(message["params"])
        assert message["type"] == "success", message
        return message["result"]

    def _perform_actions(self, source_type, actions):
        source = {"type": source_type, "id": source_type, "actions": actions}
        self._send_command("input.performActions", context=self._context, actions=[source])

    def goto(self, url):
        self._send_command("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def reload(self):
        self._send_command("browsingContext.reload", context=self._context, wait="complete")

    def go_back(self):
        self._send_command("browsingContext.traverseHistory", context=self._context, delta=-1)

    def set_viewport_size(self, viewport_size):
        self._send_command("browsingContext.setViewport", context=self._context, viewport=viewport_size)

    def evaluate(self, function, argument=None):
        """Calls the JavaScript `function` with `argument`, and returns its awaited result. Both must be JSON values."""
        expression = f"(async () => JSON.stringify((await ({function})({json.dumps(argument)})) ?? null))()"
        reply = self._send_command(
            "script.evaluate", expression=expression, target={"context": self._context}, awaitPromise=True
        )
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return json.loads(reply["result"]["value"])

    def press(self, combination):
        """Presses and releases a key `combination` such as "Shift+A"."""
        keys = [KEY_CODES.get(name, name) for name in combination.split("+")]
        presses = [{"type": "keyDown", "value": key} for key in keys]
        self._perform_actions("key", presses + [{"type": "keyUp", "value": key} for key in reversed(keys)])

    def click(self, selector):
        box = self.evaluate(REVEAL_ELEMENT_SCRIPT, selector)
        move = {"type": "pointerMove", "x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        self._perform_actions(
            "pointer", [move, *({"type": name, "button": 0} for name in ("pointerDown", "pointerUp"))]
        )


@contextmanager
def launch_firefox(profile_directory):
    """Starts a headless Firefox with a new profile in `profile_directory`, and yields its page."""
    from websockets.sync.client import connect

    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items())
    (profile_directory / "user.js").write_text("".join(lines))
    command = [find_firefox(), "--headless", "--remote-debugging-port=0", "--profile", profile_directory, "about:blank"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = next(line.split()[-1] for line in process.stderr if "WebDriver BiDi listening" in line)
            with connect(f"{url}/session", proxy=None, open_timeout=TIMEOUT_SECONDS, max_size=None) as socket:
                yield FirefoxPage(socket)
        finally:
            process.kill()  # an orderly exit would spend seconds on saving the profile
