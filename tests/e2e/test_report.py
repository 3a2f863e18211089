"""darn report: the pages in Chromium, SARIF against its schema, and Markdown and CSV through their parsers."""

import csv
import html
import io
import json
import re
import shutil
import sys
from pathlib import Path
from urllib.parse import unquote

import jsonschema
import pytest
from classes import EDGE_TEST, HOPELESS, RIGHT, STARTS_AT_ONE, TAUGHT, UNIFIES, batch, lay_class
from conftest import PYTEST, Project
from markdown_it import MarkdownIt
from playwright.sync_api import sync_playwright

SCHEMA = Path(__file__).parents[2] / "build/node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"
MARKUP = "<img src=x onerror=alert(1)>\"'&amp;"
FORMULA = '=HYPERLINK("x"),`@all`|'
TRAP = "% </div></script><script>alert(1)</script> ``` é𝄞\n"


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("class"))
    programs = {"s10": RIGHT, "s9": STARTS_AT_ONE, "s8": HOPELESS, MARKUP: UNIFIES}
    lay_class(project, {**programs, FORMULA: UNIFIES.replace("    Sum =", f"    {TRAP}    /* é𝄞 */ Sum =")})
    (project.root / "class/empty").mkdir()
    batch(project, *TAUGHT)
    return project


def report(project, *words):
    done = project.darn("report", *words)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def show(tmp_path):
    """Opens a page, which must load nothing else, and raise no error or alert."""
    if not shutil.which("chromium"):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, troubles = browser.new_page(), []
        for event in ("pageerror", "dialog", "console"):
            page.on(event, lambda trouble: troubles.append(trouble))
        page.on("request", lambda request: request.is_navigation_request() or troubles.append(request))

        def open_page(text):
            (tmp_path / "page.html").write_text(text)
            page.goto((tmp_path / "page.html").as_uri())
            return page

        yield open_page
        browser.close()
        assert not troubles


def test_the_page_of_a_class(judged, show):
    page = show(report(judged, "results.jsonl"))

    def names():
        return page.locator("th[scope=row]:visible").all_inner_texts()

    assert page.inner_text("h1") == "6 submissions: 1 passing, 3 repaired, 1 unrepaired, 1 with an error"
    assert sorted(names()) == sorted(["s10", "s9", "s8", "empty", MARKUP, FORMULA])
    assert page.locator("img").count() == 0
    page.click("thead >> text=Name")
    assert names()[-3:] == ["s8", "s9", "s10"]
    page.click("thead >> text=Name")
    assert names()[:3] == ["s10", "s9", "s8"]

    widths = [bar.bounding_box()["width"] for bar in page.locator(".kinds .bar").all()]
    assert widths[0] == pytest.approx(2 * widths[1], abs=1)
    page.locator(".kinds button").first.click()
    assert sorted(names()) == [MARKUP, FORMULA]
    assert page.locator(".added:visible").count() == 0
    page.get_by_role("button", name=FORMULA).press("Enter")
    assert "Sum is X + Rest" in page.inner_text(".added:visible")
    assert TRAP.strip() in page.inner_text(".listing:visible")


def test_the_page_of_a_heal(project, show):
    project.write(
        """
        def label(order):
            if order["note"]:
                return "noted"
            return "plain"


        for order in ({"note": "x"}, {"note": ""}, {"item": "<b>tea</b>"}):
            print(label(order))
        """
    )
    assert project.darn("run", "--", sys.executable, "job.py").returncode == 0
    page = show(report(project))
    assert "healed KeyError: 'note' at job.py:2 in label" in page.inner_text("h1")
    assert page.inner_text(".removed") == '-    if order["note"]:'
    assert "continues at job.py:2" in page.inner_text(".evidence")
    assert "{'item': '<b>tea</b>'}" in page.inner_text(".frames")
    assert "checking the best patch" in page.inner_text(".timeline")

    def background(locator):
        return locator.evaluate("each => getComputedStyle(each).backgroundColor")

    lines = page.locator(".listing .code > div")
    assert background(lines.nth(1)) != background(lines.nth(4))
    light = background(page.locator("body"))
    page.emulate_media(color_scheme="dark")
    assert background(page.locator("body")) != light
    page.set_viewport_size({"width": 360, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_heal_has_the_trace_of_its_call(project, python):
    project.write(
        """
        def label(order):
            words = []
            for word in ("a", "b"):
                words.append(word)
            «→if "note" in order:»
            «→    »words.append(order["note"])
            return words


        if __name__ == "__main__":
            print(label({"note": "x"}), label({}))
        """
    )
    project.assert_healed(python, "job.py")
    steps = re.findall(r"<div><i>(\d+)</i>[^<]*(?:<ins>(.*?)</ins>)?</div>", html.unescape(report(project)))
    changes = ["words = []", "word = 'a'", "words = ['a']", "word = 'b'", "words = ['a', 'b']", "", ""]
    assert steps == list(zip("2343436", changes))


def apply_fix(root, fix):
    for change in fix["artifactChanges"]:
        path = root / unquote(change["artifactLocation"]["uri"])
        text = path.read_bytes().decode("utf-8-sig")
        starts = [0, *(index + 1 for index, char in enumerate(text) if char == "\n")]
        for replacement in reversed(change["replacements"]):
            region = replacement["deletedRegion"]
            start, end = (starts[region[f"{side}Line"] - 1] + region[f"{side}Column"] - 1 for side in ("start", "end"))
            text = text[:start] + replacement["insertedContent"]["text"] + text[end:]
        yield text


def read_sarif(text):
    log = json.loads(text)
    jsonschema.validate(log, json.loads(SCHEMA.read_text()))
    return log["runs"][0]


def test_sarif_of_a_class(judged):
    run = read_sarif(report(judged, "results.jsonl", "--format=sarif"))
    results = {result["properties"]["name"]: result for result in run["results"]}
    assert set(results) == {"s9", "s8", MARKUP, FORMULA}
    assert list(apply_fix(judged.root / "class", results[MARKUP]["fixes"][0])) == [RIGHT]
    assert "/* é𝄞 */ Sum is X + Rest." in next(apply_fix(judged.root / "class", results[FORMULA]["fixes"][0]))
    assert "empty: " in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]


def test_a_repair_as_sarif_and_as_a_page(project):
    project.write(test_marks=EDGE_TEST)
    (project.root / "marks.py").write_bytes("\ufeffdef passes(mark):\r\n    return mark > 40\r\n".encode())
    assert project.fix(*PYTEST)["status"] == "repaired"
    report(project, "1", "--out=fix.sarif")
    result = read_sarif((project.root / "fix.sarif").read_text())["results"][0]
    assert list(apply_fix(project.root, result["fixes"][0])) == ["def passes(mark):\r\n    return mark >= 40\r\n"]
    page = report(project)
    assert all(part in page for part in ("--heat:1.00", "<dt>mark</dt><dd>40</dd>", "confirming a patch"))
    assert "<i>2</i>return mark > 40</div>" in html.unescape(page)


def test_markdown_has_only_code_from_a_submission(judged):
    blocks = MarkdownIt().parse(report(judged, "results.jsonl", "--format=markdown"))
    spans = [span for block in blocks for span in block.children or []]
    assert {span.type for span in spans} == {"text", "code_inline"}
    assert {MARKUP, FORMULA} <= {span.content for span in spans if span.type == "code_inline"}
    fences = [block.content for block in blocks if block.type == "fence"]
    assert len(fences) == 3 and any(TRAP in fence and "Sum is" in fence for fence in fences)


def test_csv_has_no_formula(judged):
    rows = list(csv.DictReader(io.StringIO(report(judged, "results.jsonl", "--format=csv"))))
    assert {"'" + FORMULA, MARKUP} <= {row["name"] for row in rows}


@pytest.mark.parametrize("form", ["html", "csv", "sarif", "markdown"])
def test_results_with_fields_of_the_wrong_type(project, form):
    fields = ["repair", "places", "listing", "frames", "timeline", "evidence", "failing", "limits", "mistake", "commit"]
    odd = [None, 1, "x", [None, [], {"lines": [1], "values": {"a": 1}}], {"edits": [1], "diff": 2}]
    lines = [
        {"name": f"n{i}", "status": "x", "digest": "", **dict.fromkeys(fields, value)} for i, value in enumerate(odd)
    ]
    project.write_files({"odd.jsonl": "".join(json.dumps(line) + "\n" for line in lines)})
    assert "n4" in report(project, "odd.jsonl", f"--format={form}")


def test_refuses(judged):
    for words, status, because in [
        ([], 1, "nothing has been recorded"),
        (["absent.jsonl"], 2, "cannot find 'absent.jsonl'"),
        (["teacher/tests.pl"], 2, "is not a result"),
        (["results.jsonl", "--out=results.jsonl"], 2, "holds the results themselves"),
    ]:
        done = judged.darn("report", *words)
        assert done.returncode == status and because in done.stderr, done.stderr
