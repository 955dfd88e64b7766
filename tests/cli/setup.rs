use crate::{Sandbox, snapshot};

#[test]
fn starter_tables_can_be_planned_and_overwrite_nothing() {
    let sandbox = Sandbox::new();
    snapshot!(sandbox.transcript(&[
        "starter exams",
        "starter schedule plans/mine",
        "starter exams"
    ]));
    assert!(sandbox.stdout("exams exams --work-limit 1000").starts_with("A valid timetable"));
    assert_eq!(sandbox.json("schedule plans/mine")["status"], "optimal");
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Sandbox::new().stdout(&format!("completions {shell}")).contains("time-limit"));
    }
}
