import re

from playwright.sync_api import expect

import erviz
from erviz.ui.lessons.catalogue import LESSONS
from tests.browser.pupil import reveal, scrolls

PROJECTOR = {"width": 1024, "height": 768}
ANSWERS = {
    "1": "over 300 worlds",
    "2": "The truth has rank 6",
    "3": "after a dip to 79%",
    "4": "the truth is not among them",
    "5": "About 70%",
    "6": "with no labels",
    "7": "Just 33",
    "8": "Next to nothing",
    "9": "Unlikely",
    "10": "It about halves",
    "11": "Hardly ever",
    "12": "A few hundred",
}


def turn_to(visitor, number):
    visitor.press(f"{number} · {LESSONS[number].short}")
    visitor.see(LESSONS[number].title)
    visitor.keyed(f"guess-{number}").wait_for()
    visitor.settle()


def projected(visitor):
    visitor.page.set_viewport_size(PROJECTOR)
    return visitor


def test_a_teacher_walks_every_lesson_to_its_reveal_without_scrolling(visitor):
    teacher = projected(visitor).open("/lessons")
    for number, lesson in LESSONS.items():
        turn_to(teacher, number)
        assert not teacher.keyed("lesson-answer").count()
        assert not scrolls(teacher), lesson.title
        veiled = teacher.traces("lesson-chart")

        teacher.keyed(f"guess-{number}").locator("label").last.click()
        expect(teacher.keyed(f"guess-{number}").get_by_role("radio").last).to_be_checked()
        reveal(teacher)
        teacher.see(ANSWERS[number], within="lesson-answer")
        teacher.see(re.compile("You had it|You said"), within="lesson-answer")
        assert teacher.traces("lesson-chart") != veiled
        assert not scrolls(teacher), lesson.title
    assert teacher.page.url.endswith("/lessons?lesson=12")


def test_play_steps_to_the_end_and_the_explorer_opens_that_world(visitor):
    visitor.open("/lessons?lesson=1").press("Play")
    visitor.see("Which of them are one object?", within="lesson-caption")
    expect(visitor.keyed("play")).to_contain_text("Play")

    visitor.press("Play")
    expect(visitor.keyed("play")).to_contain_text("Stop")
    visitor.press("The mathematics")
    expect(visitor.page.get_by_role("dialog").locator(".katex").first).to_be_visible()
    visitor.page.keyboard.press("Escape")
    expect(visitor.page.get_by_role("dialog")).to_have_count(0)
    expect(visitor.keyed("play")).to_contain_text("Play")
    visitor.press("Open in the explorer")
    expect(visitor.page).to_have_url(re.compile(r"/\?scenario="))
    visitor.see("Chance that two are the same")


def test_a_lesson_opens_its_data_as_shown_and_is_as_it_was_left_on_return(visitor):
    guess = visitor.keyed("guess-4").get_by_role("radio").last
    visitor.open("/lessons?lesson=4")
    visitor.keyed("guess-4").locator("label").last.click()
    visitor.settle()
    visitor.keyed("lesson-4-alpha").get_by_role("slider").press("End")
    cut = erviz.agglomerate(erviz.example(), 0.6).cut(0.3)
    visitor.see(str(cut), within="lesson-caption")
    visitor.press("Open in the explorer")
    visitor.see("α = 0.6")
    slider = visitor.keyed("cut-0").get_by_role("slider")
    expect(slider).to_have_attribute("aria-valuetext", str(len(cut)))

    visitor.back()
    expect(guess).to_be_checked()
    visitor.reload()
    expect(guess).to_be_checked()
    assert visitor.traces("lesson-chart")
    visitor.go_to("Scenario")
    visitor.go_to("Lessons")
    expect(guess).to_be_checked()

    turn_to(visitor, "6")
    visitor.see("×2", within="lesson-chart")
    visitor.press("Open in the explorer")
    expect(visitor.page).to_have_url(re.compile("/phylogeny"))
    visitor.keyed("quiz").wait_for(state="detached")
    visitor.see(LESSONS["6"].title)
