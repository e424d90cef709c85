"""A link, Back and a new tab give exactly what was on screen.

Each walk finds what it can operate on the page itself, and chooses by its seed. WALKS=60 takes more seeds,
FIRST_WALK=60 starts from another, and STEPS=8 makes each walk longer.
"""

import difflib
import os
import random
import re
import time
from functools import partial

import pytest
from browsing import (
    ASKS_FOR_RUN,
    END_OF_RUN,
    PAINTED,
    POLLING_MS,
    answered,
    button,
    press,
    revisit,
    settle,
    upload,
    visit,
    watch,
)
from playwright.sync_api import expect

from treeviz.data.samples import SAMPLES
from treeviz.ui.pages.registry import MENU

FIRST_WALK, WALKS = int(os.environ.get("FIRST_WALK", 0)), int(os.environ.get("WALKS", 2))
STEPS = int(os.environ.get("STEPS", 4))
PATIENCE = 20  # seconds, for a screen to become the expected one
TABLES = ("loan", "iris", "watermelon", "sine", "tennis", "wine", "moons")
PLACES = (
    "?tab=growth&",
    "?tab=edit&",
    *(f"{page}?" for page in reversed(list(MENU.pages)[1:])),
    "?",
    "?tab=leaves&",
    "?tab=rows&",
)

WORKSPACE, LANGUAGE = "button:has-text('Workspace')", ".st-key-language button"
# What the Workspace menu calls the work that no link holds, and that Back leaves to Undo.
WORK = re.compile(r"\d edit|\d answer|\d lecture|typed row|names of your own|draft")

# No part of a view: Undo, the way to an earlier tree, the menus, and what shows only under the pointer.
UNSEEN = """.st-key-toolbar, .st-key-last-tree, [data-testid=stHeader],
    [data-testid=stSidebarHeader], [data-testid=stElementToolbar]"""
# These lead to a file, to a menu, to typing, to a brush or to a closer look.
UNUSED = f"""{UNSEEN},
    [data-testid=stDownloadButton], [data-testid=stFileUploader], [data-testid=stPopover], [data-testid=stDataFrame],
    [data-testid=stTooltipIcon]:not(:has([data-testid^=stBaseButton])), [data-testid=stCode], .rename, .more,
    [role=toolbar], [data-do=in], [data-do=out], [data-do=fit], [data-do=full], [aria-current], [aria-selected=true],
    [role=radio][aria-checked=true], [type=radio]:checked, :disabled, [aria-disabled=true]"""
KINDS = {
    "menu": "nav a",
    "tab": "[role=tab]",
    "node": "g.node",
    "slider": "[type=range], [role=slider]",
    "player": ".reel button",
    "list": "select",
    "box": "[role=combobox]",
    "switch": "[type=radio], [type=checkbox], [role=radio]",
    "section": "summary",
    "bar": ".score[role=button]",
    "button": "button:not([aria-haspopup])",
}

ELEMENTS = """function* elements(parent, skipped) {
    for (const child of [...(parent.shadowRoot?.children ?? []), ...parent.children]) {
        if (child.matches(skipped) || getComputedStyle(child).display === "none") continue;
        if (child.checkVisibility({ visibilityProperty: true })) yield child;
        yield* elements(child, skipped);
    }
}"""

CONTROLS = f"""(within, [kinds, unused]) => {{
    {ELEMENTS}
    return [...elements(within, unused)].flatMap((element) => {{
        const kind = Object.keys(kinds).find((kind) => element.matches(kinds[kind]));
        const name = element.ariaLabel || element.labels?.[0]?.textContent || element.textContent;
        return kind ? [{{ element, kind, name: name.trim().slice(0, 50) }}] : [];
    }});
}}"""

SCREEN = f"""unseen => {{
    {ELEMENTS}
    const STATES = ["aria-current", "aria-selected", "aria-checked", "aria-pressed", "aria-sort", "aria-valuenow"];
    const MARKED = "g.node, g.edge, .score, .lit, .selected";
    return [...elements(document.querySelector("[data-testid=stApp]"), `${{unseen}}, .tv-chart > *`)]
        .map((element) => [
            ...[...element.childNodes].map((node) => node.nodeType === Node.TEXT_NODE && node.data.trim()),
            element.matches("input, select, textarea") && `= ${{element.value}} ${{element.checked ?? ""}}`,
            element.matches(":disabled") && "disabled",
            ...STATES.map((name) => element.hasAttribute(name) && `${{name}}=${{element.getAttribute(name)}}`),
            element.matches(MARKED) && `${{element.id}}.${{[...element.classList].sort().join(".")}}`,
            element.matches("g.regions") && [...element.children].map((region) => region.dataset.key).sort().join(),
            element.matches(".tv-chart") && JSON.stringify(element.data, (key, value) => key === "uid" ? 0 : value),
        ].filter(Boolean).join(" "))
        .filter(Boolean);
}}"""

# A gesture may reach the server after a short timer, or not at all. So both timers and requests are followed.
FOLLOW = """([asksForRun, endOfRun]) => {
    if (window.awaited) return;
    const [awaited, sockets] = [(window.awaited = new Set()), new WeakSet()];
    const [set, clear, send] = [setTimeout, clearTimeout, WebSocket.prototype.send];
    window.setTimeout = (act, delay = 0, ...others) => {
        const timer = set(() => (awaited.delete(timer), act(...others)), delay);
        if (delay <= 300) awaited.add(timer);
        return timer;
    };
    window.clearTimeout = (timer) => (awaited.delete(timer), clear(timer));
    const hear = ({ data }) => String(new Uint8Array(data.slice(-2))) === String(endOfRun) && awaited.delete("run");
    WebSocket.prototype.send = function (message) {
        if (!sockets.has(this)) this.addEventListener("message", hear);
        sockets.add(this);
        if (message[0] === asksForRun) awaited.add("run");
        send.call(this, message);
    };
}"""


def come_to_rest(page):
    page.evaluate(FOLLOW, [ASKS_FOR_RUN, END_OF_RUN])
    while True:
        page.wait_for_function("!awaited.size", polling=POLLING_MS)
        settle(page)
        expect(page.locator(".tv-chart[aria-busy=true]:visible")).to_have_count(0)
        page.evaluate(PAINTED)
        if not page.evaluate("awaited.size"):
            return


def screen(page):
    """The text, the controls' values, the marks and the charts' data, once they have stopped changing."""
    come_to_rest(page)
    before, now = None, page.evaluate(SCREEN, UNSEEN)
    while now != before:
        page.evaluate(PAINTED)
        before, now = now, page.evaluate(SCREEN, UNSEEN)
    return now


def use_toolbar(page, control):
    """Press one of its buttons, even where a presentation hides it."""
    with answered(page):
        page.locator(f".st-key-toolbar {control}").first.dispatch_event("click")


def holds_work(page):
    use_toolbar(page, WORKSPACE)
    listed = page.get_by_test_id("stPopoverBody").text_content()
    use_toolbar(page, WORKSPACE)
    return bool(WORK.search(listed))


class Walk:
    def __init__(self, page, seed=0):
        self.page, self.chance = page, random.Random(seed)
        self.story, self.used = [], set()

    def start(self, address, table=None):
        visit(self.page, address)
        if table is not None:
            upload(self.page, table.to_csv(index=False).encode())
        self.is_upload, self.seen = table is not None, screen(self.page)
        self.story.append(f"open {address}, and upload" if self.is_upload else f"open {address}")

    def expect(self, way, wanted, page=None):
        page, deadline = page or self.page, time.monotonic() + PATIENCE
        while (found := screen(page)) != wanted:
            if time.monotonic() > deadline:
                lines = [line[:200] for line in difflib.unified_diff(wanted, found, "was", "is", n=1, lineterm="")]
                pytest.fail("\n".join([f"{way} shows another screen:", *self.story, page.url, *lines[:40]]), False)

    def controls(self, within, *skipped):
        found = within.evaluate_handle(CONTROLS, [KINDS, ", ".join([UNUSED, *skipped])])
        return found, found.evaluate("found => found.map(({ kind, name }) => [kind, name])")

    def choose(self, within, *skipped):
        """A kind first, or the many nodes would crowd out the one slider. What is new to the walk comes first."""
        found, names = self.controls(within, *skipped)
        places = range(len(names))
        places = [place for place in places if tuple(names[place]) not in self.used] or places
        kind = self.chance.choice(sorted({names[place][0] for place in places}))
        place = self.chance.choice([place for place in places if names[place][0] == kind])
        self.used.add(tuple(names[place]))
        self.story.append("{} “{}”".format(*names[place]))
        return kind, found.evaluate_handle("(found, place) => found[place].element", place).as_element()

    def operate(self, within, *skipped):
        """By the keyboard, which leaves no pointer to hover."""
        page, (kind, control) = self.page, self.choose(within, *skipped)
        if kind == "section":
            control.press("Enter")
            screen(page)
            inside = control.evaluate_handle("summary => summary.nextElementSibling")
            if self.controls(inside)[1]:
                self.operate(inside)
            screen(page)
            for summary in page.locator("details[open] > summary").all()[::-1]:
                summary.press("Enter")
            expect(page.locator("details[open]")).to_have_count(0)
        elif kind == "list":
            control.press(self.chance.choice(["ArrowDown", "End"]))
        elif kind == "box":
            options = page.get_by_role("option")
            page.evaluate("Promise.allSettled(document.getAnimations().map((each) => each.finished))")
            while not options.first.is_visible():  # scrolling to the box closes its list again
                control.press("ArrowDown")
                screen(page)
            option = options.nth(self.chance.randrange(min(options.count(), 6)))
            self.story[-1] += f": {option.inner_text()}"
            option.click()
        elif kind == "slider":
            key = self.chance.choice(["ArrowRight", "ArrowLeft", "PageUp"])
            self.story[-1] += f": {key}"
            control.press(key)
        else:
            control.press("Space" if kind == "switch" else "Enter")

    def wander(self):
        page = self.page
        main, is_anywhere = page.get_by_test_id("stMain"), self.chance.random() < 0.3
        if is_anywhere or not self.controls(main, "nav")[1]:
            self.operate(page.get_by_test_id("stApp"))
        else:
            self.operate(main, "nav")
        if self.story[-1].endswith("Play”"):  # where a film is paused must not depend on the machine's speed
            slider = page.locator(".reel input")
            frame = self.chance.randint(0, int(slider.get_attribute("max")))
            self.story.append(f"frame {frame}")
            slider.fill(str(frame))

    def step(self, gesture):
        """Back and Forward are tried if the address changes, and the link if only the screen does."""
        page, before, address = self.page, self.seen, self.page.url
        gesture()
        come_to_rest(page)
        if button(page, "Dismiss").count():  # an answer to the gesture, and no part of the view
            press(page, "Dismiss")
        page.mouse.move(0, 0)
        page.evaluate("document.activeElement.blur()")
        self.seen = screen(page)
        if page.url != address:
            self.travel("back")
            if screen(page) == before or not holds_work(page):
                self.expect("Back", before)
            self.travel("forward")
            self.expect("Forward", self.seen)
        elif self.seen != before:
            assert self.is_private(), f"The screen changed, and its link did not: {self.story}"
            self.reopen()

    def travel(self, direction):
        self.page.evaluate(f"new Promise((gone) => (addEventListener('popstate', gone), history.{direction}()))")

    def is_private(self):
        """Tell whether the screen shows work that only the workspace holds."""
        return self.is_upload or "start=" in self.page.url or holds_work(self.page)

    def reopen(self):
        for _ in "there", "back":
            use_toolbar(self.page, LANGUAGE)
        self.expect("A change of language and back", self.seen)
        revisit(self.page)
        self.expect("The link in a new session", self.seen)

    def open_elsewhere(self, way, other):
        """Open the link in a new document, whose scripts remember nothing of the walk."""
        other.goto(self.page.url)
        self.expect(way, self.seen, other)


@pytest.mark.parametrize("seed", range(FIRST_WALK, FIRST_WALK + WALKS))
def test_a_random_view_comes_back_as_it_was(page, new_visitor, seed):
    walk = Walk(page, seed)
    table = walk.chance.choice(TABLES)
    address = f"/{PLACES[seed % len(PLACES)]}data={table}"
    walk.start(address, SAMPLES[table].frame("en") if seed % 3 == 1 else None)
    for _ in range(STEPS):
        walk.step(walk.wander)
    walk.reopen()
    if walk.is_private():
        with watch(page.context.new_page()) as tab:
            walk.open_elsewhere("A new tab", tab)
    else:
        walk.open_elsewhere("Another browser", new_visitor("loading"))


def test_what_is_chosen_in_a_component_is_in_the_address(page):
    """A short walk may miss these. Each must change the screen, or there would be nothing to bring back."""
    walk = Walk(page)
    gestures = {
        "/?data=iris&tab=growth&step=1": (page.get_by_role("button", name="Forward"), "Enter"),
        "/?data=iris": (page.get_by_role("combobox", name="Y axis"), "End"),
        "/?data=iris&tab=leaves": (page.locator("thead button").nth(1), "Enter"),
        "/?data=loan": (page.locator(".score").first, "Enter"),
    }
    for link, (control, key) in gestures.items():
        walk.start(link)
        before, address = walk.seen, page.url
        walk.step(partial(control.press, key))
        assert walk.seen != before and page.url != address, link


def test_playing_makes_one_entry_in_the_history_and_back_stops_it(page):
    visit(page, "/forest?data=moons&ensemble=adaboost&rounds=60&step=1")
    address = page.url
    button(page, "Play").click()
    expect(page).to_have_url(re.compile(r"step=([4-9]|\d\d)"))
    page.evaluate("history.back()")
    expect(page).to_have_url(address)
    expect(page.locator(".reel input")).to_have_value("0")
    expect(button(page, "Play")).to_be_visible()
