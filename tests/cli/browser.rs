//! The HTML pages in a real browser.

mod chromium;

use crate::support::{Workspace, installed};
use chromium::Chromium;

#[test]
fn the_trace_page_steps_plays_and_shows_the_departure() {
    if !installed(&["chromium"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.write("case.in", "2 3 2\n1 3 1 1 1\n1 2 1 3 2\n");
    workspace.run("trace 17143 case.in --fault moves-in-place --html trace.html").exits(0);
    let mut browser = Chromium::start(&workspace);
    browser.open(&workspace.path("trace.html"));
    let sharks = |browser: &mut Chromium| {
        ["first", "last"]
            .map(|side| browser.texts(&format!(".side:{side}-child .piece:not(.gone)")).len())
    };
    assert_eq!(browser.texts("output"), ["Start"]);
    assert_eq!(sharks(&mut browser), [2, 2]);
    assert!(browser.texts(".departs").is_empty());

    browser.press("ArrowRight");
    assert_eq!(browser.texts("output"), ["Round 1 of 3"]);
    assert_eq!(sharks(&mut browser), [2, 1]);
    assert_eq!(browser.texts(".departs"), ["departs here"]);
    assert_eq!(browser.texts(".events"), ["No catch and no fight", "2 eats 1 at (1, 3)"]);

    browser.press("End");
    browser.press("ArrowRight");
    assert_eq!(browser.texts(".total"), ["caught 1", "caught 0"]);
    browser.click(".back");
    assert_eq!(browser.texts("output"), ["Round 2 of 3"]);
    browser.press("d");
    assert_eq!(browser.texts("output"), ["Round 1 of 3"]);

    browser.press(" ");
    browser.wait_until("document.querySelector('output').textContent === 'Round 3 of 3'");
    assert_eq!(browser.texts(".play"), ["Play"]);
    assert_eq!(browser.texts(".ending"), ["It answers 1", "It answers 0"]);
    browser.assert_adapts();
    assert!(browser.complaints.is_empty(), "{:#?}", browser.complaints);
}

#[test]
fn a_hunt_page_has_a_tab_for_each_counterexample() {
    if !installed(&["chromium"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.run("hunt fireball fault:no-wrap-drifts fault:row-50-lost --seed 1 --no-save --html hunt.html").exits(1);
    let mut browser = Chromium::start(&workspace);
    browser.open(&workspace.path("hunt.html"));
    for (tab, fault) in [(2, "row-50-lost"), (1, "no-wrap-drifts")] {
        browser.click(&format!("nav button:nth-child({tab})"));
        assert_eq!(browser.texts(".finding strong"), [fault]);
        browser.click("button.departure");
        assert_eq!(browser.texts(".departs"), ["departs here"]);
        browser.assert_adapts();
    }
    assert!(browser.complaints.is_empty(), "{:#?}", browser.complaints);
}

#[test]
fn the_check_report_groups_submissions_and_keeps_their_text_inert() {
    if !installed(&["chromium", "python3"]) {
        return;
    }
    let markup = "<img src=x onerror=alert(1)>";
    let workspace = Workspace::new();
    workspace
        .write("class/a.py", "print(8)\n")
        .write("class/b 상어.py", "print(4 + 4)\n")
        .write(&format!("class/{markup}.py"), format!("print('{markup}')\n"))
        .write("class/notes.txt", "not a program\n");
    workspace
        .run("check fireball class --size tiny --cases 5 --no-save --html report.html")
        .exits(1);
    let mut browser = Chromium::start(&workspace);
    browser.open(&workspace.path("report.html"));

    assert_eq!(browser.texts("header .tag"), ["3 wrong-answer", "1 skipped"]);
    assert_eq!(browser.texts(".group:first-of-type h4 code"), ["class/a.py", "class/b 상어.py"]);
    assert_eq!(browser.texts(".group:last-of-type h4 code"), [format!("class/{markup}.py")]);
    assert_eq!(browser.texts(".group:last-of-type figure:last-child pre"), [markup]);
    assert_eq!(browser.evaluate("document.images.length + document.scripts.length"), 0);
    browser.click("td a");
    assert_eq!(browser.texts(":target h4 code"), browser.texts("tbody tr:first-child code"));
    browser.assert_adapts();
    assert!(browser.complaints.is_empty(), "{:#?}", browser.complaints);
}
