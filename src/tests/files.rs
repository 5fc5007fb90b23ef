//! Outputs that are not JSON.

use serde_json::{Value, json};

use super::{documents::*, scenario::*};

fn giving(content_type: &str, skill: Value) -> Value {
    patched(skill, json!({ "output": { "content_type": content_type } }))
}

#[test]
fn an_output_that_is_not_json_has_its_content_type_also_after_it_was_stored() {
    for (step, expected) in [
        (raw(200, "Application/PDF", [0, 255]), Some("application/pdf")),
        (raw(200, "text/csv; charset=utf-8", "a,b"), Some("text/csv")),
        (raw(200, "", [0, 255]), Some("image/png")),
        (raw(200, "image/png", []), Some("image/png")),
        (raw(204, "image/png", []), None),
        (reply(200, json!([1])), None),
        (completed("AP8="), None),
    ] {
        let run = scenario().on(CALL, [step.clone()]);
        let inline = giving("image/png", without_urls());
        let stored = run.submit(&inline).unwrap();
        let polled = scenario().on(CALL, [status("completed")]).on(RESULT, [step]);
        let polled = polled.invoke(&giving("image/png", descriptor(json!({}))));
        for outcome in [run.invoke(&inline), run.wait_for(&stored), run.get_status(&stored), polled] {
            assert_eq!(outcome.unwrap().get("contentType"), expected.map(Value::from).as_ref());
        }
    }
}

#[test]
fn the_kept_samples_give_their_content_types() {
    let sample = |text, name| serde_json::from_str::<Value>(text).unwrap()[name].take();
    let text = sample(include_str!("../../tests/samples/execution-format-1-extensions.json"), "completed_with_text");
    let result = scenario().wait_for(&text).unwrap();
    assert_eq!([&result["output"], &result["contentType"]], ["a,b", "text/csv"]);

    let bytes = sample(include_str!("../../tests/samples/execution-format-1.json"), "completed_with_bytes");
    assert_eq!(scenario().wait_for(&bytes).unwrap()["contentType"], "image/png");
}

#[test]
fn a_file_that_reads_like_a_status_is_still_the_output() {
    let skill = giving("text/plain", descriptor(json!({})));
    let output = |text: &str| {
        let run = scenario().on(CALL, [status("completed")]).on(RESULT, [raw(200, "text/plain", text)]);
        run.invoke(&skill).unwrap()["output"].take()
    };
    for text in [r#"{"status":"running"}"#, r#"{"execution_id":"e2","status":"failed"}"#] {
        assert_eq!(output(text), text);
    }
    // Some servers send their envelopes as plain text.
    assert_eq!(output(r#"{"status":"completed","output":"Hi"}"#), "Hi");
}
