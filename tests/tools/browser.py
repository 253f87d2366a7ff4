"""Drives headless Chromium through its DevTools pipe, with the standard library alone and no network."""

import base64
import fcntl
import json
import os
import shutil
import subprocess
import tempfile
import time

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = ["--headless", "--remote-debugging-pipe", "--use-angle=swiftshader", "--enable-unsafe-swiftshader",
         "--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage",
         "--no-first-run", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"]
# Only WebGL needs the emulated GPU, and nothing needs the browser's own windows. These save two thirds of the time.
FLAGS += ["--disable-gpu-compositing", "--disable-gpu-rasterization", "--disable-extensions", "--no-startup-window",
          "--disable-features=RenderDocument,BackForwardCache,SpareRendererForSitePerProcess,InitialWebUI,"
          "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIReloadButton"]


class Browser:
    def __init__(self):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        (its_input, commands), (replies, its_output) = os.pipe(), os.pipe()

        def move_pipes_to_3_and_4():
            for place, end in enumerate([fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (its_input, its_output)], 3):
                os.dup2(end, place)

        sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
        self.process = subprocess.Popen([CHROMIUM, *FLAGS, *sandbox, f"--user-data-dir={self.profile.name}"],
                                        preexec_fn=move_pipes_to_3_and_4, close_fds=False, stderr=subprocess.DEVNULL)
        os.close(its_input)
        os.close(its_output)
        self.commands, self.replies, self.unread = commands, replies, b""
        self.events, self.session, self.calls = [], {}, 0
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")

    def resize(self, width, height, phone=False):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=phone)
        self.call("Emulation.setTouchEmulationEnabled", enabled=phone)

    def close(self):
        self.process.terminate()
        self.process.wait()
        os.close(self.commands)
        os.close(self.replies)
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.unread:
            chunk = os.read(self.replies, 1 << 20)
            if not chunk:
                raise RuntimeError("Chromium has stopped")
            self.unread += chunk
        text, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(text))
        return self.events[-1]

    def call(self, method, **params):
        self.calls += 1
        os.write(self.commands, json.dumps({"id": self.calls, "method": method, "params": params, **self.session}).encode() + b"\0")
        while (reply := self.receive()).get("id") != self.calls:
            pass
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return reply["result"]

    def heard(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, path):
        self.events = []
        self.call("Page.navigate", url=path.as_uri())
        while not self.heard("Page.loadEventFired"):
            self.receive()

    def evaluate(self, expression):
        """After the page has drawn whatever was due."""
        script = f"new Promise(requestAnimationFrame).then(() => ({expression}))"
        reply = self.call("Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(reply["exceptionDetails"])
        return reply["result"].get("value")

    def text(self, name):
        return self.evaluate(f"document.getElementById('{name}').innerText")

    def area(self, name):
        return self.evaluate(f"document.getElementById('{name}')?.getBoundingClientRect().toJSON()")

    def point(self, name, across=0.5, down=0.5):
        area = self.area(name)
        return {"x": area["x"] + across * area["width"], "y": area["y"] + down * area["height"]}

    def is_in_sight(self, selector):
        """Whether the middle of an element is on the screen, with nothing over it."""
        return self.evaluate(f"""(() => {{
            const it = document.querySelector("{selector}"), area = it.getBoundingClientRect();
            return it.contains(document.elementFromPoint(area.x + area.width / 2, area.y + area.height / 2));
        }})()""")

    def touch(self, kind, *places):
        self.call("Input.dispatchTouchEvent", type=kind, touchPoints=places)

    def swipe(self, start, x=0, y=0, steps=6):
        """One finger, which the browser is free to take for a scroll. It stops before it lifts, so nothing is flung."""
        self.touch("touchStart", start)
        for step in range(1, steps + 1):
            self.touch("touchMove", {"x": start["x"] + x * step / steps, "y": start["y"] + y * step / steps})
        time.sleep(0.15 if steps else 0)
        self.touch("touchEnd")

    def tap(self, place):
        self.swipe(place, steps=0)

    def drag(self, start, x=0, y=0, **keys):
        end = {"x": start["x"] + x, "y": start["y"] + y}
        for kind, place in (("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end)):
            buttons = int(kind != "mouseReleased")
            self.call("Input.dispatchMouseEvent", type=kind, button="left", buttons=buttons, clickCount=1, **place, **keys)

    def click(self, name, across=0.5, down=0.5):
        self.drag(self.point(name, across, down))

    def scroll(self, place, pixels):
        self.call("Input.dispatchMouseEvent", type="mouseWheel", deltaX=0, deltaY=pixels, **place)

    def press(self, key):
        space = {"text": " ", "windowsVirtualKeyCode": 32} if key == " " else {}  # so that it can press a button
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key, **space)

    def screenshot(self, name=None):
        area = self.area(name)
        clip = {"clip": {"scale": 1, **{key: area[key] for key in ("x", "y", "width", "height")}}} if area else {}
        return base64.b64decode(self.call("Page.captureScreenshot", **clip)["data"])

    def difference(self, *pictures):
        """The greatest in any channel of two screenshots, out of 255."""
        return self.evaluate(f"""Promise.all({[base64.b64encode(one).decode() for one in pictures]}.map(async text => {{
            const image = await createImageBitmap(new Blob([Uint8Array.from(atob(text), c => c.charCodeAt(0))]));
            const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
            context.drawImage(image, 0, 0);
            return context.getImageData(0, 0, image.width, image.height).data;
        }})).then(([a, b]) => a.length === b.length ? a.reduce((most, v, i) => Math.max(most, Math.abs(v - b[i])), 0) : 255)""")

    def faults(self):
        """Exceptions, error messages, and requests for anything but the page itself."""
        errors = [entry for entry in self.heard("Log.entryAdded") if entry["entry"]["level"] == "error"]
        return self.heard("Runtime.exceptionThrown") + errors + self.heard("Network.requestWillBeSent")[1:]
