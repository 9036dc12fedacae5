import re

from playwright.sync_api import expect

from tests.browser.conftest import BARS, MARKUP


def box(page, selector):
    found = page.locator(selector).first
    expect(found).to_be_visible()
    return found.bounding_box()


def test_hover_shows_details_and_labels_stay_text(open_page):
    page = open_page("/timeline/")
    expect(page.locator("#panel .title")).to_have_text("Ponte 0")

    arcs = box(page, "#chart .js-line")
    page.mouse.move(arcs["x"] + arcs["width"] / 2, arcs["y"])
    expect(page.locator("#panel")).to_contain_text("In common: Ponte")

    bar = box(page, BARS)
    page.mouse.move(bar["x"] - 8, bar["y"] + bar["height"] / 2)
    expect(page.locator("#chart .hovertext")).to_have_text(MARKUP)
    expect(page.locator("#panel")).to_contain_text("3 articles, 3 distinct texts, 3 outlets")
    expect(page.locator("#panel .title")).to_have_text(MARKUP)
    expect(page.locator(".legend .faded")).to_have_count(1)
    expect(page.locator("#chart .trace.bars").last).to_have_css("opacity", "0.42")
    tip = page.locator(".chosen .tip").bounding_box()
    assert abs(tip["x"] + tip["width"] / 2 - bar["x"] - bar["width"] / 2) < 2
    assert 0 < tip["y"] - bar["y"] - bar["height"] < 12


def test_filters_and_zoom_live_in_the_address(open_page):
    page = open_page("/timeline/")
    bars = page.locator(BARS)
    expect(bars).to_have_count(5)

    page.get_by_label("Category").select_option("sport")
    expect(bars).to_have_count(1)
    expect(page).to_have_url(re.compile("category=sport"))
    page.go_back()
    expect(bars).to_have_count(5)
    expect(page.get_by_label("Category")).to_have_value("")

    page.locator("#outlet").select_option(label="Jornal 2")
    expect(bars).to_have_count(1)
    page.reload()
    expect(page.locator("#outlet option:checked")).to_have_text("Jornal 2")
    page.locator("#outlet").select_option("")
    expect(bars).to_have_count(5)

    page.locator(".chips").get_by_text("Ponte").click()
    expect(bars).to_have_count(4)

    area = box(page, "#chart .nsewdrag")
    page.mouse.move(area["x"] + area["width"] * 8.5 / 14, area["y"] + 20)
    page.mouse.down()
    page.mouse.move(area["x"] + area["width"] * 13.5 / 14, area["y"] + 20, steps=4)
    page.mouse.up()
    expect(page).to_have_url(re.compile("from=2025-07-15&to=2025-07-20"))
    expect(bars).to_have_count(2)


def test_the_keyboard_goes_from_chart_to_event_storyline_and_search(open_page):
    page = open_page("/timeline/")
    expect(page.locator("#panel .title")).to_have_text("Ponte 0")
    page.locator("#chart").press("ArrowRight")
    expect(page.locator("#panel .title")).to_have_text("Ponte 1")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Ponte 1")

    page.locator(".belongs .onward").press("Enter")
    expect(page.locator(BARS)).to_have_count(4)

    page.get_by_role("searchbox").fill("pontes")
    page.keyboard.press("Enter")
    expect(page.locator("h2 mark")).to_have_count(4)


def test_from_an_event_to_keywords_and_reasons(open_page):
    page = open_page("/search/?q=ponte")
    page.locator(".reports h2 a").first.click()
    page.locator(".tools summary").first.click()
    expect(page.locator(".tools .keywords")).to_contain_text("Corpo", ignore_case=True)

    page.get_by_role("link", name="Compare", exact=True).first.click()
    page.get_by_label("Words of the other article").fill("golo")
    page.keyboard.press("Enter")
    page.locator("#compare a", has_text=MARKUP).first.click()
    expect(page.locator("h1")).to_have_text("Kept apart")
    expect(page.locator(".sides h2").last).to_have_text(MARKUP)


def test_a_phone_gets_the_thread_without_plotly_or_sideways_scrolling(open_page):
    page = open_page("/timeline/", width=360)
    expect(page.locator(".thread li > a:visible")).to_have_count(5)
    assert page.locator("script[src*=plotly]").count() == 0
    why = ".tools a[href*=reasons]"
    for link in (".thread li > a", why, ".sides .onward", ".belongs a", ".nameplate", ".teaser a"):
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        with page.expect_navigation():
            page.locator(link).first.click()


def test_the_keyboard_follows_links_and_zooms(open_page):
    page = open_page("/timeline/")
    expect(page.locator("#panel .title")).to_have_text("Ponte 0")
    page.locator("#chart").press("ArrowUp")
    expect(page.locator("#panel")).to_contain_text("Link strength 80%")
    expect(page.locator("#panel .title")).to_have_text(["Ponte 0", "Ponte 1"])
    page.keyboard.press("Enter")
    expect(page.locator("#panel .title")).to_have_text(["Ponte 1"])

    page.keyboard.press("+")
    expect(page).to_have_url(re.compile("from=2025-07-09&to=2025-07-15"))
    expect(page.locator(BARS)).to_have_count(2)
    expect(page.locator("#chart")).to_be_focused()


def test_a_phone_gets_details_links_filters_and_single_days(open_page):
    page = open_page("/timeline/", width=360)
    item = page.locator(".thread > div > ol > li").nth(1)
    item.get_by_text("2 articles · Ponte 0").click()
    expect(item).to_contain_text("In common: Ponte")

    page.get_by_text("Filters").click()
    page.locator("#category").select_option("sport")
    expect(page.locator(".thread li > a")).to_have_count(1)
    page.get_by_role("link", name="Monday, 14 July").click()
    expect(page).to_have_url(re.compile("from=2025-07-14&to=2025-07-14"))
    expect(page.locator(".thread li > a")).to_have_text([MARKUP])


def test_a_search_is_narrowed_by_its_chart(open_page):
    page = open_page("/search/?q=ponet")
    page.locator(".suggestion a").click()
    page.get_by_role("link", name="Every mention").click()
    expect(page.locator(".reports > li")).to_have_count(8)
    page.locator(".volume a").last.click()
    expect(page.locator("h2 a")).to_have_text(["Ponte 3", "Ponte 3"])


def test_bars_and_arcs_show_while_plotly_loads(open_page):
    page = open_page("/")
    held = []
    page.route("**/plotly-*", lambda route: held.append(route))
    page.get_by_role("link", name="Timeline", exact=True).click()
    expect(page.locator(".sketch path")).to_have_count(5 + 3)

    held[0].continue_()
    expect(page.locator(BARS)).to_have_count(5)
    expect(page.locator(".sketch")).to_have_count(0)
