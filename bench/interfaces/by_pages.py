"""The pages, through pages.mjs. A time is by the wall clock, from the command to the finished page."""
import functools
import json
import subprocess
import time
import urllib.parse
from pathlib import Path
from typing import Callable

import inputs
from by_link import home
from program import ROW, Jobs, Server, drive, new_name, sets


def open_browser() -> "subprocess.Popen[str]":
    pipe = subprocess.PIPE
    browser = subprocess.Popen(["node", Path(__file__).with_name("pages.mjs")], stdin=pipe, stdout=pipe, text=True)
    assert browser.stdout
    if not browser.stdout.readline():
        raise RuntimeError("the browser did not start")
    return browser


@functools.cache
def shared_browser() -> "subprocess.Popen[str]":
    """It has shown a page, since a browser's first is slow."""
    ROW.callback(shared_browser.cache_clear)
    browser = ROW.enter_context(open_browser())
    visit_s(browser, lambda: drive("--home"), "start.html", "#begin:enabled")
    return browser


def visit_s(browser: "subprocess.Popen[str]", start: Callable[[], Server], path: str, ready: str) -> float:
    """Until something matches the selector `ready`, or with none, until the first picture."""
    assert browser.stdout
    start_s = time.perf_counter()
    with start() as server:
        print(json.dumps({"url": f"http://{server.address}/{path}", "ready": ready}), file=browser.stdin, flush=True)
        if not browser.stdout.readline():
            raise RuntimeError(f"/{path} did not open")
        return time.perf_counter() - start_s


def page_s(path: str, ready: str, *words: object, out: str = "") -> float:
    return visit_s(shared_browser(), lambda: drive(*words, out=out), path, ready)


def picture_s(*words: object) -> float:
    """In a new browser, which has no shaders in its cache."""
    with open_browser() as browser:
        return visit_s(browser, lambda: drive(*words), "", "")


def debrief_s(duration_s: int) -> float:
    folder = inputs.class_of(1, duration_s)
    with home(out=folder) as client:
        query = urllib.parse.urlencode({"drive": json.loads(client.call("drives"))["drives"][0]["id"]})
    return page_s(f"debrief.html?{query}", "main:not([hidden])", "--home", out=folder)


def capture_s(_: int) -> float:
    words = "capture", "--cockpit", "--port", 0, "--no-browser", "--out", new_name()
    return visit_s(shared_browser(), lambda: Server(*words), "", "#picture:not(:empty)")


LONG = sets({"duration_s": 1000})
JOBS: Jobs = {
    "cockpit": lambda _: picture_s(),
    "picture": lambda n: picture_s("--dem", inputs.dem(n)),
    "events": lambda n: page_s("operator.html", f"#log li:nth-child({min(n, 200)})", inputs.with_events(n), *LONG),
    "debrief": debrief_s,
    "past_drives": lambda n: page_s("start.html", "#begin:enabled", "--home", out=inputs.class_of(n, 1)),
    "lessons": lambda n: page_s("start.html", "#begin:enabled", "--home", "--lessons", inputs.lessons(n)),
    "editor": lambda n: page_s("editor.html", "#save:enabled", inputs.with_features(n), *LONG),
    "waypoints": lambda n: page_s("console.html", "#speed:not(:empty)", inputs.with_waypoints(n)),
    "capture": capture_s,
}
