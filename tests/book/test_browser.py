"""Tests of the site in Chromium, with every external request blocked."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PHONE_WIDTH = 375
SEARCH_TIMEOUT_MS = 60_000
# Preloading makes axe fetch the style sheets itself, and its failures would reach the console.
AXE_OPTIONS = {"resultTypes": ["violations"], "preload": False}
EXPAND_ALL_SCRIPT = """() => {
    const rule = '* {transition: none !important; animation: none !important}';
    document.head.insertAdjacentHTML('beforeend', `<style>${rule}</style>`);
    document.querySelectorAll('.toggle-hidden').forEach(e => e.classList.remove('toggle-hidden'));
    document.querySelectorAll('article details').forEach(e => e.open = true);
}"""


def get_file_url(site, page_name):
    return (site / "book" / f"{page_name}.html").as_uri()


def get_overlay_url(explorer):
    layer = explorer.locator("img.layer")
    assert layer.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
    return layer.get_attribute("src")


def find_serious_violations(page):
    violations = Axe().run(page, options=AXE_OPTIONS).response["violations"]
    return [
        (
            violation["id"],
            [(node["html"][:120], node["failureSummary"]) for node in violation["nodes"][:4]],
        )
        for violation in violations
        if violation["impact"] in ("serious", "critical")
    ]


def test_page_from_disk_renders_math_and_updates_explorers(open_page, site, book, page_name):
    page = open_page(get_file_url(site, page_name))
    formula_count = page.locator("article .math").count()
    assert page.locator("article .math mjx-assistive-mml > math").count() == formula_count
    assert page.locator("mjx-merror, mjx-assistive-mml [mathcolor=red]").count() == 0
    page.evaluate(EXPAND_ALL_SCRIPT)
    explorers = page.locator(".explorer").all()
    assert len(explorers) == book.read_source(page_name).count("@show.explorer")
    for explorer in explorers:
        initial_url = get_overlay_url(explorer)
        for control in explorer.locator("input, select").all():
            expect(control).not_to_have_accessible_name("")
            keys = ["ArrowUp", "ArrowDown"]
            initial_value = control.input_value()
            control.press(keys[0])
            if control.input_value() == initial_value:
                keys.reverse()
                control.press(keys[0])
            label = control.evaluate("control => control.labels[0].textContent")
            assert get_overlay_url(explorer) != initial_url, label
            assert explorer.locator(".readout").inner_text()
            control.press(keys[1])
            assert get_overlay_url(explorer) == initial_url
    assert find_serious_violations(page) == []
    assert page.errors == []


def test_page_on_dark_phone_fits_and_is_accessible(open_page, site_url, page_name):
    page = open_page(f"{site_url}/book/{page_name}.html", width=PHONE_WIDTH, color_scheme="dark")
    page.evaluate(EXPAND_ALL_SCRIPT)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE_WIDTH
    assert find_serious_violations(page) == []
    assert page.errors == []


def test_explorer_height_is_independent_of_readout(open_page, site):
    page = open_page(get_file_url(site, "open-questions"), width=PHONE_WIDTH)
    explorer = page.locator(".explorer").first
    slider = explorer.locator("input").first
    heights = set()
    lengths = []
    for index in range(int(slider.get_attribute("max")) + 1):
        slider.fill(str(index))
        heights.add(explorer.evaluate("box => box.offsetHeight"))
        lengths.append(len(explorer.locator(".readout").inner_text()))
    assert max(lengths) > 1.3 * min(lengths)
    assert len(heights) == 1


def test_slider_responds_to_touch(open_page, site):
    page = open_page(get_file_url(site, "index"), width=PHONE_WIDTH, has_touch=True)
    explorer = page.locator(".explorer").first
    initial_url = get_overlay_url(explorer)
    explorer.locator("input").first.tap(position={"x": 8, "y": 16})
    assert get_overlay_url(explorer) != initial_url


def test_explorer_without_javascript_is_static(open_page, site):
    page = open_page(get_file_url(site, "index"), java_script_enabled=False)
    explorer = page.locator(".explorer").first
    assert explorer.locator("img").evaluate("image => image.naturalWidth") > 0
    expect(explorer.locator("input").first).to_be_disabled()
    expect(explorer.locator(".readout")).to_be_visible()


def test_phone_menu_navigates_to_chapter(open_page, site):
    page = open_page(get_file_url(site, "index"), width=PHONE_WIDTH)
    link = page.locator('nav.bd-links a[href="risks.html"]')
    expect(link).not_to_be_in_viewport()
    page.locator(".primary-toggle:visible").click()
    link.click()
    page.wait_for_url("**/risks.html")


@pytest.mark.parametrize("origin", ["disk", "server"])
def test_search_finds_chapter(open_page, site, site_url, origin):
    url = get_file_url(site, "index") if origin == "disk" else f"{site_url}/book/index.html"
    page = open_page(url)
    page.locator(".search-button__button:visible").click()
    page.keyboard.type("Sauer")
    page.keyboard.press("Enter")
    expect(page.locator('ul.search a[href*="vc-dimension.html"]').first).to_be_visible(
        timeout=SEARCH_TIMEOUT_MS
    )
    assert find_serious_violations(page) == []
    assert page.errors == []
