"""Uses the pages that page.test made, with real clicks, keys and history."""

import json
import re
import sys
import time
from pathlib import Path

from harness.browser import (BACKSPACE, CONTROL, ENTER, TAB, Chromium, Firefox,
                             launch)

# Runs before the page's own script, to see its errors.
WATCH = """<script>
window.errors = [];
onerror = (message) => errors.push(message);
onunhandledrejection = ({reason}) => errors.push(String(reason));
</script></head>"""

WORK = "_Z4workRKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEi"
CALLEES = "#remaining td:nth-child(3) > :first-child"
PRICE = '<i>"é" &.cpp'


class Page:
    """A page in a browser, and the report that it was made from."""

    def __init__(self, browser, name, place="", change=None):
        self.browser = browser
        text = Path(f"{name}.html").read_text()
        data = re.search('json">(.*?)</script>', text, re.S)[1]
        self.report = json.loads(data)
        if change:
            change(self.report)
            text = text.replace(
                data, json.dumps(self.report).replace("<", "\\u003c"))
        # A name of its own makes the browser load it anew.
        copy = Path(f"visit-{time.monotonic_ns()}.html").resolve()
        copy.write_text(text.replace("</head>", WATCH, 1))
        self.address = copy.as_uri()
        # Firefox's driver does not wait for a page with the last one's # part.
        if place:
            browser.open("about:blank")
        browser.open(self.address + place)

    def value(self, expression, *arguments):
        errors, result = self.browser.run(
            f"return [window.errors, {expression}]", *arguments)
        assert errors == [], errors
        return result

    def expect(self, expression, wanted, *arguments):
        """History and scrolling take effect a moment after their commands."""
        deadline = time.monotonic() + 30
        while (found := self.value(expression, *arguments)) != wanted:
            assert time.monotonic() < deadline, (expression, arguments, found)
            time.sleep(0.02)

    _TEXTS = ("Array.from(document.querySelectorAll(arguments[0]),"
              " (e) => e.innerText.trim().replace(/\\s+/g, ' '))")

    def texts(self, selector):
        return self.value(self._TEXTS, selector)

    def shows(self, selector, *texts):
        self.expect(self._TEXTS, list(texts), selector)

    def click(self, selector, text=""):
        element = self.value(
            "[...document.querySelectorAll(arguments[0])]"
            ".find((e) => e.textContent.includes(arguments[1]))",
            selector, text)
        assert element, (selector, text)
        self.browser.click(element)

    def tab_to(self, selector, text=""):
        for _ in range(100):
            self.browser.type(TAB)
            if self.value("document.activeElement.matches(arguments[0]) && "
                          "document.activeElement.textContent"
                          ".includes(arguments[1])", selector, text):
                return
        raise AssertionError(f"Tab does not reach {selector} {text}")

    def search(self, words):
        self.click("#search")
        self.browser.type("a", holding=CONTROL)
        self.browser.type(words or BACKSPACE)

    def has_focus(self, selector):
        self.expect("document.activeElement.matches(arguments[0])", True,
                    selector)

    def has_on_screen(self, selector):
        """Two far corners are in the window, and nothing covers them."""
        self.expect("""((e, r = e.getBoundingClientRect()) =>
            [[r.left + 3, r.top + 3], [r.right - 3, r.bottom - 3]].every(
                (point) => e.contains(document.elementFromPoint(...point))))(
            document.querySelector(arguments[0]))""", True, selector)

    def is_at(self, line, text):
        row = f'#source .target[data-line="{line}"]'
        self.has_focus(row)
        self.has_on_screen(row)
        assert text in self.texts(row)[0], self.texts(row)
        assert f"line={line}" in self.value("location.hash")


def verdicts(browser):
    for name, headline, misfits in [
            ("good", "applied: 100% of", []),
            ("thin", "applied, but is thin: 100% of", []),
            ("partial", "applied in part: 50% of", ["stranger", "unmatched"]),
            ("unrelated", "did not apply: 0% of", ["stranger", "unmatched"]),
            ("stale", "is stale: 46.7% of", ["work", "stale"])]:
        page = Page(browser, name)
        profile = page.report["profile"]
        assert profile["verdict"] == name, profile
        assert not page.report["problems"]
        page.shows("#verdict h2", f"The profile {headline} its samples match")
        assert bool(profile["remedy"]) == (name != "good")
        page.shows("#remedy", *filter(None, [profile["remedy"]]))
        page.shows("#verdict details[open] td :is(.name, b)", *misfits)
        assert bool(page.texts("#time")) == (name == "good")
        page.shows("nav a", "Verdict", "Calls left", "Functions", "Counts",
                   "Inlined")


def text_stays_text(browser):
    page = Page(browser, "good", f"#functions?function={WORK}&line=22")
    page.expect("document.title", "<u>app: Linktune report")
    page.is_at(22, '// </script><b id="injected"> & <!--')
    page.shows("#injected, u, small i, [src], link")
    page.shows("#time li", "70% the program", "30% <u>libc.so.6",
               "<0.1% the kernel")
    assert f"{PRICE}:1" in page.texts("#functions td small")

    page = Page(browser, "good", "#functions?function=%3Cu%3Egone&line=x")
    page.shows("#source", "This report does not hold the function <u>gone.")
    page = Page(browser, "good", "#%?=&reason=none&line=-1")
    assert len(page.texts(CALLEES)) == 4


def source(browser):
    page = Page(browser, "good")
    page.shows("#source td:nth-child(2)", *map(str, range(17, 30)))
    page.shows('#source [data-line="29"] td:last-child', "}")
    page.shows('#source [data-line="21"] .tag', "75% → 24")
    shade = [float(page.value(
        "getComputedStyle(document.querySelector(arguments[0]))"
        ".backgroundColor",
        f'#source [data-line="{line}"]').split("/")[1].strip(" )"))
        for line in [20, 22, 28]]
    assert shade[0] > shade[1] > shade[2], shade
    assert page.value(
        "document.querySelector('#counts .hot text').textContent"
    ).startswith("hot from")

    # An inlined function has no code on its last line.
    page.click("#functions .list td", "price")
    page.shows("#source td:nth-child(2)", *map(str, range(1, 7)))
    page.shows("#functions .chosen .name", "price")

    def lengthen(report):
        report["functions"][0]["source"] += ["f();"] * 300 + ["} // end"]

    page = Page(browser, "good", change=lengthen)
    assert page.texts("#source tr")[-1] == "330 } // end"
    page.click("#source .gap button")
    page.shows("#source td:nth-child(2)", *map(str, range(17, 331)))
    page.has_focus("#source tr")


def advice(browser):
    page = Page(browser, "good")
    calls = sorted(page.report["remaining_calls"], key=lambda c: -c["gain"])
    names = [call["callee"]["name"] for call in calls]
    assert sorted(names) == ["Box::operator<", "memchr", "rand", "scale"]
    page.shows(CALLEES, *names)
    page.shows("#remaining .remedy", *(call["remedy"] for call in calls))
    page.click("#remaining th button", "Count")
    page.shows(CALLEES, "scale", "memchr", "rand", "Box::operator<")
    browser.type(ENTER)
    page.shows(CALLEES, "Box::operator<", "rand", "memchr", "scale")

    page.search("memchr")
    page.shows("#remaining .own", "work shop.cpp:25")
    chain = page.texts("#remaining .chain .file")
    assert re.fullmatch(r"basic_string\.\w+:\d+ .*char_traits\.h:\d+",
                        " ".join(chain)), chain
    page.click("#remaining .own a")
    page.is_at(25, "Name.find")
    page.shows("#source .advice .name", "memchr")

    page = Page(browser, "good")
    before = page.value("getComputedStyle(document.body).backgroundColor")
    page.click("#theme")
    after = page.value("getComputedStyle(document.body).backgroundColor")
    assert {before, after} == {"rgb(246, 247, 249)", "rgb(15, 18, 22)"}


def rarer_keys(browser):
    """What so small a program with a written profile does not give."""
    def change(report):
        for call in report["remaining_calls"]:
            call.update(flag=None, done=None)
        report["remaining_calls"][-1].update(
            gain=0.9, flag="-Wl,--<b>=40", done="Inlined <u>twice.")
        for line in report["functions"][0]["lines"]:
            line.update(count=5, estimated=False, doubtful=line["line"] == 22)
            for branch in line["branches"]:
                branch["doubtful"] = line["line"] == 21

    page = Page(browser, "good", change=change)
    page.shows("#source .lines .doubtful", "75%? → 24", "5?")
    assert "contradicts" in page.texts("#doubts")[0]
    page.shows("#remaining tr:first-child :is(td:first-child, code, .done)",
               "90%", "-Wl,--<b>=40", "Inlined <u>twice.")
    page.tab_to(".copyable button")
    browser.type(ENTER)
    page.shows("#remaining .copyable button", "Copied")
    browser.type("/")
    browser.type("v", holding=CONTROL)
    page.expect("document.querySelector('#search').value", "-Wl,--<b>=40")
    page.shows("#remaining td:first-child", "90%")


def long_list(browser):
    def change(report):
        first = report["removed_calls"][0]
        report["removed_calls"] = [
            {**first, "count": 7000 - n} for n in range(20)]

    page = Page(browser, "good", "#removed", change)
    page.tab_to("#removed footer button")
    browser.type(ENTER)
    page.has_focus("#removed tr:nth-child(9)")
    page.shows("#removed footer", "20 of 20")

    # A row that is not drawn yet is found too.
    browser.reload()
    page.search("6,981")
    page.shows("#removed footer", "1 of 1")


def history(browser):
    page = Page(browser, "good")
    page.tab_to("#remaining .own a", "shop.cpp:24")
    browser.type(ENTER)
    page.is_at(24, "std::rand()")
    shared = page.value("location.hash")
    page.tab_to("#removed .own a", "shop.cpp:14")
    browser.type(ENTER)
    page.is_at(14, "sign(Positive)")

    browser.back()
    page.has_focus("#removed .own a")
    page.has_on_screen(":focus .file")
    page.shows("#source .target td:nth-child(2)", "24")
    browser.back()
    page.expect("location.href", page.address)
    page.has_focus("#remaining .own a")
    page.has_on_screen(":focus .file")
    page.shows("#source .target")
    browser.forward()
    browser.forward()
    page.is_at(14, "sign(Positive)")
    browser.reload()
    page.is_at(14, "sign(Positive)")

    page = Page(browser, "good", shared)
    page.is_at(24, "std::rand()")
    page.click('#source [data-line="19"] .tag', "→ 20")
    page.is_at(20, "price(I)")
    page.click("nav a", "Calls left")
    page.has_focus("#remaining h2")
    page.has_on_screen("#remaining h2")
    # An address that is typed over the page's own does not load it again.
    browser.open(page.address + shared)
    page.is_at(24, "std::rand()")


def search(browser):
    page = Page(browser, "good")
    everything = page.texts(CALLEES)
    browser.type("/OPERATOR< box")
    page.shows(CALLEES, "Box::operator<")
    page.shows("#functions .list .name", "Box::operator<")
    page.shows("nav span", "", "1", "1", "", "0")

    # A row is found by each word that it prints, and by no other. The words
    # tried include those of symbols, signatures and paths.
    page.search("")
    rows = "section > .list tbody tr, .split > .list tbody tr"
    printed = page.texts(rows)
    hidden = {"_Z4work", "basic_string<char", "/usr/include", "external",
              "workshop", "it's"}
    words = sorted({*" ".join(printed).split(), *hidden})
    assert {"shop.cpp:25", "library"} <= set(words)
    found = page.value("""arguments[0].map((word) => {
        const box = document.querySelector("#search");
        box.value = word;
        box.dispatchEvent(new Event("input"));
        return document.querySelectorAll(arguments[1]).length;
    })""", words, rows)
    for word, count in zip(words, found, strict=True):
        wanted = sum(word.lower() in row.lower() for row in printed)
        assert count == wanted, word
        assert bool(count) != (word in hidden), word

    def agree(words, *callees):
        page.expect("document.querySelector('#search').value", words)
        page.shows(CALLEES, *callees)

    page = Page(browser, "good")
    page.search("shop.cpp:24")
    page.click("#remaining .own a")
    page.search("no such name")
    page.shows("#remaining footer", "None match the search")
    browser.back()
    agree("shop.cpp:24", "rand")
    browser.reload()
    agree("shop.cpp:24", "rand")
    browser.open(Path("thin.html").resolve().as_uri())
    browser.back()
    agree("shop.cpp:24", "rand")

    page.search("")
    page.click(".chips button", "noinline")
    browser.reload()
    page.expect("document.querySelectorAll('[aria-pressed=true]').length", 1)
    agree("", *(name for name in everything
                if name in ["scale", "Box::operator<"]))
    page.click(".chips button", "noinline")
    agree("", *everything)


def weights(browser):
    for name, outcome, lost in [("lost", "lost", True),
                                ("mended", "restored", False)]:
        page = Page(browser, name)
        assert (page.texts("#weights .tiles b")[0] != "0%") == lost
        page.shows("#weights > .list .name", "InstCombinePass")
        # The search opens the folded list that has a match.
        page.search(f"{outcome} select")
        page.shows("#weights details[open] td b", outcome)
        page.click("#weights .own a")
        page.is_at(14, "X * sign(Positive)")


def excerpt(browser):
    """A call leads to its line even in a function that took no samples."""
    page = Page(browser, "unsampled")
    assert "scale" not in page.texts("#functions .list .name")
    page.click("#removed .own a", "shop.cpp:14")
    browser.reload()
    page.is_at(14, "X * sign(Positive)")
    page.shows("#source td:nth-child(2)", *map(str, range(8, 21)))
    assert page.texts("#source .name")[0] == "shop.cpp"


def narrow_window(browser):
    browser.resize(500, 560)
    page = Page(browser, "lost")
    page.expect("innerWidth <= 500", True)
    page.expect("document.documentElement.scrollWidth <= innerWidth", True)
    page.search("rand")
    page.value("document.querySelector('#remaining .remedy')"
               ".scrollIntoView({block: 'center'})")
    page.has_on_screen("#remaining .remedy")
    page.click("#remaining .own a")
    shared = page.value("location.hash")
    for _ in ["clicked", "opened"]:
        page.is_at(24, "std::rand()")
        page.has_on_screen("#source .target .tag")
        page.has_on_screen("#source .advice .remedy")
        page = Page(browser, "lost", shared)


for kind in sys.argv[1:]:
    with launch({"Chromium": Chromium, "Firefox": Firefox}[kind]) as browser:
        for use in [verdicts, text_stays_text, source, advice, rarer_keys,
                    long_list, history, search, weights, excerpt,
                    narrow_window]:
            print(kind, use.__name__, flush=True)
            use(browser)
