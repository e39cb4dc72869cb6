import pytest
import tokenizers
from playwright.sync_api import expect

from tests.fixtures import chromium

pytestmark = pytest.mark.unsanitized


@pytest.fixture(scope="module")
def browser():
    if not chromium.PATH:
        pytest.skip("chromium is not on PATH")
    with chromium.launched() as browser:
        yield browser


@pytest.fixture
def page(browser, address):
    """It must raise no error, and ask no other server."""
    troubles = []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("request", lambda r: r.url.startswith(address) or troubles.append(r.url))
        page.goto(address)
        settle(page)
        yield page
    assert not troubles


def settle(page):
    page.wait_for_selector("#view[aria-busy=false]", state="attached")


def enter(page, text, view="tokens"):
    page.click(f"#{view}")
    page.fill("#text", text)
    settle(page)
    return page.locator(".panel").all()


def test_typing_shows_each_tokenizers_tokens_and_hovering_links_them(page):
    gpt2, bert = enter(page, "Hello world")
    expect(gpt2.locator(".ids > span")).to_have_text(["15496", "995"])
    expect(bert.locator(".figure")).to_have_text("2 tokens")
    gpt2.locator(".text > span").last.hover()
    expect(gpt2.locator(".ids .on")).to_have_text("995")
    expect(gpt2.locator(".detail")).to_contain_text("Ġworld bytes 20 77 6F 72 6C 64")
    gpt2.locator(".ids > span").first.hover()
    expect(gpt2.locator(".text .on")).to_have_text("Hello")
    page.check("#template")
    expect(bert.locator(".ids > span").first).to_have_text("101")


def test_the_keyboard_reaches_tokens_and_views(page):
    gpt2, _ = enter(page, "Hello world")
    for key in ["Tab", "Space", "Tab", "Tab", "Tab", "ArrowRight", "ArrowRight"]:
        page.keyboard.press(key)
    expect(gpt2.locator(".ids .on")).to_have_text("995")
    expect(gpt2.locator(".space")).not_to_have_css("background-image", "none")
    page.press("#tokens", "ArrowRight")
    expect(page.locator("h3").first).to_have_text("1. Normalize")


def test_graphemes_are_drawn_whole(page):
    gpt2, _ = enter(page, "தமிழ்👩🏽‍🚀")
    assert gpt2.locator(".text > span").all_text_contents() == ["த", "மி", "ழ்", "👩🏽‍🚀"]


def test_markup_stays_text_in_every_view(page):
    text = "<script>throw 1</script><img src=x>"
    for view in ("merges", "stages", "tokens"):
        gpt2, _ = enter(page, text, view)
        assert page.locator("main script, main img").count() == 0
    expect(gpt2.locator(".text")).to_have_text(text)


def test_stages_are_the_textbooks(page):
    _, bert = enter(page, "Hello how are U tday?", "stages")
    expect(bert.locator(".text")).to_have_text("hello how are u tday?")
    rows = [
        " ".join(row.locator("bdi").all_text_contents()) for row in bert.locator(".chips").all()
    ]
    model = "hello how are u td ##ay ?"
    assert rows == ["hello how are u tday ?", model, f"[CLS] {model} [SEP]"]


def test_merges_replay_step_by_step(page):
    gpt2, bert = enter(page, " the", "merges")
    expect(gpt2.locator(".chip")).to_have_text(["␣", "t", "h", "e"])
    gpt2.get_by_text("Next").click()
    expect(gpt2.locator(".chip")).to_have_text(["␣t", "h", "e"])
    gpt2.get_by_text("Play").click()
    expect(gpt2.locator(".chip")).to_have_text(["␣the"])
    expect(bert).to_contain_text("Only BPE has merges")


def test_every_view_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    for view in ("tokens", "stages", "merges", "costs"):
        page.click(f"#{view}")
        settle(page)
        assert page.evaluate("() => document.documentElement.scrollWidth") <= 360
    expect(page.locator("tr", has_text="English").locator("td")).to_have_text(["1.00", "1.00"])


def test_the_end_of_a_long_text_can_be_reached(page, real):
    text = " ".join(map(str, range(1500)))
    ids = tokenizers.Tokenizer.from_file(str(real("gpt2"))).encode(text).ids
    gpt2, _ = enter(page, text)
    expect(gpt2.locator(".figure")).to_have_text(f"{len(ids):,} tokens")
    gpt2.locator(".text").press("End")
    expect(gpt2.locator(".ids .on")).to_have_text(str(ids[-1]))
    expect(gpt2.locator(".text")).to_have_text(text)
