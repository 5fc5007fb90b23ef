use serde_json::{Value, json};

use super::{documents::*, scenario::*};

fn reporting(header: &str) -> Step {
    status("running").header("skill-progress", header)
}

/// The progress events of a call whose only poll before the last has this header.
fn events_for(header: &str) -> Value {
    let run = scenario().on(CALL, [accepted()]).on(STATUS, [reporting(header), completed(1)]).holding(api_key());
    assert_eq!(run.invoke(&descriptor(json!({}))).unwrap()["output"], 1);
    run.events_of("progress")
}

#[test]
fn each_change_is_emitted_once_from_the_first_reply_on() {
    let polls = [
        reporting("done=0&total=2"),
        reporting("total=2&done=0.5&message=Page+1+%26+%C3%A9&eta=9"),
        status("running"),
        reporting("done=0.5&total=2&message=Page%201+%26+%C3%A9"),
        reporting("message=Saving"),
        completed(1).header("skill-progress", "done=2"),
    ];
    let run = scenario().on(CALL, [accepted().header("skill-progress", "done=0&total=2")]).on(STATUS, polls);
    run.invoke(&descriptor(json!({}))).unwrap();
    let expected = json!([
        { "type": "progress", "done": 0, "total": 2 },
        { "type": "progress", "done": 0.5, "total": 2, "message": "Page 1 & é" },
        { "type": "progress", "message": "Saving" },
    ]);
    assert_eq!(run.events_of("progress"), expected);
    assert_eq!(each(&json!(run.events.borrow()[..4]), "/type"), ["request", "response", "status", "progress"]);
}

#[test]
fn submit_get_status_and_a_result_url_that_is_polled_report_it_too() {
    let skill = descriptor(json!({ "endpoint": { "status_url": null } }));
    let run = scenario().on(CALL, [accepted().header("skill-progress", "done=1")]);
    let run = run.on(RESULT, [bare(202).header("skill-progress", "done=2")]);
    run.get_status(&run.submit(&skill).unwrap()).unwrap();
    assert_eq!(
        run.events_of("progress"),
        json!([{ "type": "progress", "done": 1 }, { "type": "progress", "done": 2 }])
    );
}

#[test]
fn a_malformed_header_is_ignored() {
    for number in ["", "x", "-1", "NaN", "Infinity", "1e999", "0x10", "\"3\"", "[3]", "1,+done=2"] {
        for header in [format!("done={number}&total=9&message=Hi"), format!("done=1&total={number}")] {
            assert_eq!(events_for(&header), json!([]), "{header}");
        }
    }
    for header in ["", "&&=", "3/10", "{\"done\":3}", "eta=9"] {
        assert_eq!(events_for(header), json!([]), "{header}");
    }
    assert_eq!(events_for("done=1e%2B21")[0]["done"], 1e21);
}

#[test]
fn a_message_stays_text_and_is_bounded() {
    assert_eq!(events_for("message=%3Cb%3E%22%0A%FF%zz")[0]["message"], "<b>\"\n\u{fffd}%zz");
    assert_eq!(events_for(&format!("message={}", "%C3%A9".repeat(200)))[0]["message"], "é".repeat(200));
    assert_eq!(events_for(&format!("message={}", "%C3%A9".repeat(5000)))[0]["message"], "é".repeat(200) + "…");
}

#[test]
fn a_secret_in_a_message_is_hidden_wherever_the_message_is_cut() {
    let key = "sk-live%2F0123%2B456";
    assert_eq!(events_for(&format!("message=Using+{key}"))[0]["message"], "Using [redacted]");
    let padding = "x".repeat(189);
    let cut_by_us = events_for(&format!("message={padding}{key}"));
    let cut_by_the_provider = events_for(&format!("message={padding}sk-live%2F012"));
    for events in [cut_by_us, cut_by_the_provider] {
        assert_eq!(events[0]["message"], format!("{padding}[redacted]"));
    }
}
