"""How long a visitor waits in a real browser, beside an empty Streamlit rerun in the same run.

The goal from drop to chart, with up to 20 drivers: half a second, or three empty reruns.
"""

import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median

from benchmarks import features, timing
from benchmarks.command import keeping_bytecode
from benchmarks.reading import ROWS, write_export
from shapley_core import Spec, engine, read_survey
from shapley_core.paths import APP, ASSETS
from tests.browser import harness
from tests.browser import picker_moves as moves
from tests.browser.harness import go_to, load_analysis, nav_link, serve, settle, upload, uploader

HERE = Path(__file__).parent
AIRLINE = ASSETS / "samples" / "airline.csv"
STAFF = ASSETS / "samples" / "staff_engagement.xlsx"
COLUMNS, REPEATS = 500, 3
GOAL_SECONDS, GOAL_RERUNS = 0.5, 3
FIRST_DRAG_SECONDS = 5
# Each screen, by something that the one before it does not have.
SCREENS = {
    "Priorities": ".st-key-exhibit-priority_list",
    "Compare": ".st-key-segments",
    "Export": ".st-key-slide-0-title",
    "Worked example": ".st-key-r2-A",
    "Data": ".st-key-data-tab",
    "Drivers": ".st-key-exhibit-table",
}


def waits(page, gesture, *goals):
    """The seconds from the gesture to each of these goals of stopwatch.js."""
    page.evaluate("goals => watch(goals)", list(goals))
    gesture()
    return page.evaluate("waits")


@contextmanager
def opened(browser, server):
    """A new visitor's page at the first screen, and the seconds that it took to get there."""
    with harness.visit(browser, server.url) as page:
        page.set_default_timeout(120_000)
        page.add_init_script(path=HERE / "stopwatch.js")
        page.goto("/", wait_until="commit")
        shown = ["element", '[data-testid="stMain"] button']
        yield page, page.evaluate("goal => (watch([goal], 0), waits)", shown)[0]


def empty_rerun(browser):
    command = [sys.executable, "-m", "streamlit", "run", HERE / "empty_app.py"]
    with serve(command, cwd=APP) as server, opened(browser, server) as (page, _):
        found = []
        for run in range(2, 12):
            page.wait_for_timeout(300)
            click = page.get_by_role("button", name="Rerun").click
            found += waits(page, click, ["text", f"Run {run}"])
        return median(found)


def until_idle(server):
    """Wait for the warm-up to end."""
    while server.process.cpu_percent(0.5) > 10:
        pass


def upload_to_picker(page, path):
    """Two waits, without the visitor's own time between them."""
    choose = partial(uploader(page, "Survey file").set_input_files, path)
    (reading,) = waits(page, choose, ["screen", SCREENS["Data"]])
    (listing,) = waits(page, nav_link(page, "Drivers").click, ["picker"])
    settle(page)
    return reading + listing


def drop(page, name, count):
    """Drop the last of `count` drivers."""
    moves.search(page, name)
    goals = ["shares", count], ["intervals", count]
    found = waits(page, partial(moves.drop, moves.row(page, name), "Drivers"), *goals)
    settle(page)
    return found


def drop_to_chart(page, outcome, drivers):
    load_analysis(page, Spec(outcome=outcome, drivers=drivers))
    found = []
    for _ in range(REPEATS):
        moves.chip(page, drivers[-1]).locator(".remove").click()
        settle(page)
        found.append(drop(page, drivers[-1], len(drivers)))
    return map(median, zip(*found, strict=True))


def switches(page):
    """Each screen's wait on the first visit after a change of drivers, and on the second."""
    found = {screen: [] for screen in SCREENS}
    for screen in 2 * list(SCREENS):
        found[screen] += waits(page, nav_link(page, screen).click, ["screen", SCREENS[screen]])
        settle(page)
    return found


def job(browser, server, path, outcome, drivers, counts, switch=True):
    with opened(browser, server) as (page, _):
        settle(page)
        yield "Upload to picker", upload_to_picker(page, path)
        for count in counts:
            shares, intervals = drop_to_chart(page, outcome, drivers[:count])
            yield f"Drop to chart, {count} drivers", shares
            yield f"Drop to intervals, {count} drivers", intervals
        for screen, (first, again) in switches(page).items() if switch else ():
            yield f"Switch to {screen}", first
            yield f"Switch to {screen} again", again


def first_drag(browser, env, seconds):
    """On a new installation, the kernels are compiled before the first screen."""
    launched = time.monotonic()
    with (
        tempfile.TemporaryDirectory() as cache,
        serve(env=env | {"NUMBA_CACHE_DIR": cache}) as server,
        opened(browser, server) as (page, _),
    ):
        start = time.monotonic()
        upload(page, "Survey file", AIRLINE)
        go_to(page, "Drivers")
        moves.place(page, "Overall rating", "Outcome")
        moves.sweep(page, "Value for money", "Cabin noise")
        time.sleep(max(0, start + seconds - time.monotonic()))
        taken = time.monotonic() - start
        gesture = partial(moves.drop, moves.row(page, "Legroom"), "Drivers")
        shares, intervals = waits(page, gesture, ["shares", 12], ["intervals", 12])
    yield "Command to first screen", start - launched
    yield f"First drop, {taken:.0f} s after the first screen, to chart", shares
    yield f"First drop, {taken:.0f} s after the first screen, to intervals", intervals


def samples(browser, server, _):
    airline = read_survey(AIRLINE).names[5:17]
    index, *items = (name for names in read_survey(STAFF).batteries.values() for name in names)
    yield "Airline sample", job(browser, server, AIRLINE, "Overall rating", airline, [12])
    yield "Staff sample", job(browser, server, STAFF, index, items, [20], switch=False)


def large(browser, server, folder):
    whole, short, narrow = (folder / f"{name}.csv" for name in ("large", "short", "narrow"))
    write_export(whole, "codes", COLUMNS)
    write_export(narrow, "codes", COLUMNS // 10)
    with whole.open("rb") as lines:
        short.write_bytes(b"".join(islice(lines, 1 + ROWS // 10)))
    run = partial(job, browser, server, outcome="Q1_1", drivers=[f"Q2_{i}" for i in range(1, 21)])
    yield f"{ROWS:,} × {COLUMNS}", run(whole, counts=[20])
    # A tenth of the rows, and of the columns, to show how the waits grow.
    yield f"{ROWS // 10:,} × {COLUMNS}", run(short, counts=[20], switch=False)
    yield f"{ROWS:,} × {COLUMNS // 10}", run(narrow, counts=[20], switch=False)


def tracker_job(browser, server, path):
    spec = features.tracker_spec(read_survey(path)).with_(
        segments={"by": "Wave"}, focus={"column": "Brand", "group": "Birch"}
    )
    with opened(browser, server) as (page, _):
        settle(page)
        choose = partial(uploader(page, "Survey file").set_input_files, path)
        yield "Upload to Data, with its grid", *waits(page, choose, ["screen", SCREENS["Data"]])
        settle(page)
        load_analysis(page, spec)

        def screen(name):
            (seconds,) = waits(page, nav_link(page, name).click, ["screen", SCREENS[name]])
            settle(page)
            return seconds

        yield "Priorities, with gains", screen("Priorities")
        page.locator(".st-key-focus-group input").click()
        choose = page.get_by_role("option", name="Cedar").click
        yield "Change of focus", *waits(page, choose, ["text", "Cedar: "])
        settle(page)
        yield "Compare: waves, trends and gap", screen("Compare")
        yield "Export, with previews", screen("Export")


def tracker(browser, server, folder):
    for people in timing.PEOPLE:
        path = folder / f"tracker{people}.csv"
        path.write_bytes(features.tracker_file(people))
        yield f"Tracker, {people:,} people", tracker_job(browser, server, path)


def first_start(browser, _, folder):
    yield "Nothing compiled yet", first_drag(browser, _bytecode(folder), FIRST_DRAG_SECONDS)


def _bytecode(folder):
    return keeping_bytecode(folder / "compiled")


SECTIONS = {"samples": samples, "tracker": tracker, "large": large, "first_start": first_start}


def measure(browser, folder, sections):
    """Each case's name, with its waits."""
    engine.warm_up()
    with serve(env=_bytecode(folder)) as server, opened(browser, server):
        until_idle(server)
    start = time.monotonic()
    with serve(env=_bytecode(folder)) as server:
        starting = time.monotonic() - start
        with opened(browser, server) as (_, loading):
            yield "Start", [("Command to first screen", starting + loading)]
        until_idle(server)
        for name in sections:
            yield from SECTIONS[name](browser, server, folder)


def run(*sections):
    executable = harness.find_browser() or sys.exit(harness.NO_BROWSER)
    with harness.open_browser(executable) as browser, tempfile.TemporaryDirectory() as folder:
        empty = empty_rerun(browser)
        goal = max(GOAL_SECONDS, GOAL_RERUNS * empty)
        title = (
            f"In the browser (an empty rerun takes {empty:.2f} s; goal for a drop: {goal:.2f} s)"
        )
        timing.heading(title, "Case", "Wait", "Seconds", "Empty reruns", "Goal")
        for case, rows in measure(browser, Path(folder), sections or SECTIONS):
            for wait, seconds in rows:
                verdict = ("met" if seconds <= goal else "missed") * ("Drop to chart" in wait)
                timing.row(case, wait, float(seconds), f"{seconds / empty:.1f}", verdict)
