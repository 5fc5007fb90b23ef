//! Runs seeded calls against servers that fail in every way, and checks the guarantees that no fault may break.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

use super::{documents::*, scenario::*};
use crate::{
    error::{Reason, SkillError},
    http::{Request, ResponseStream},
    limits,
    model::Method,
    options::{Credential, OAuthClient},
};

const CALLS: u64 = 10_000;

const API_SECRETS: [&str; 4] = ["sk-live", TOKEN, SIGNATURE, "access-"];
/// The client's secret in Basic and in a form, and its refresh tokens.
const ISSUER_SECRETS: [&str; 3] = ["YXBwLTE6", "a%2Bb", "refresh-"];

/// This header marks a reply that accepts the call.
const ACCEPTS: &str = "accepts";

/// This header marks a 503 that a gateway sends while the work goes on.
const GATEWAY: &str = "gateway";

fn random_failure(rng: &mut Rng, good: Step, path: &str) -> Step {
    let moved = |rng: &mut Rng, origin| {
        bare(rng.choice([301, 302, 303, 307, 308]).unwrap()).header("location", &format!("{origin}{path}"))
    };
    match rng.usize(..10) {
        0 => fault(rng.choice([Fault::Refused, Fault::Dropped, Fault::HiddenRedirect]).unwrap()),
        1 => good.with_fault(rng.choice([Fault::Dropped, Fault::BodyBreaks, Fault::BodyStalls]).unwrap()),
        2 => raw(200, "application/json", r#"{"execution_id":"e1","sta"#),
        3 => bare(rng.choice([408, 500, 502, 503, 504]).unwrap()).header(GATEWAY, ""),
        4 => bare(rng.choice([429, 503]).unwrap()).header("retry-after", rng.choice(["0", "1", "9", "x"]).unwrap()),
        5 => {
            let retry = json!({ "suggested_delay_ms": rng.u32(..2000), "max_attempts": 9 });
            let error = json!({ "code": "ENDPOINT_UNREACHABLE", "message": "Safe to retry", "retry": retry });
            reply(rng.choice([500, 503]).unwrap(), json!({ "error": error }))
        }
        6 => bare(401).with_fault(Fault::BodyStalls),
        7 => moved(rng, ""),
        8 => moved(rng, "https://foreign.example"),
        _ => good.after(f64::INFINITY),
    }
}

/// Scripts six steps for a route, and six for its copy on a foreign origin. About a third of them fail.
fn serve(mut run: Scenario, rng: &mut Rng, route: &str, good: impl Fn(&mut Rng, usize) -> Step) -> Scenario {
    let (method, url) = route.split_once(' ').unwrap();
    let path = url::Url::parse(url).unwrap().path().to_owned();
    for route in [route.into(), format!("{method} https://foreign.example{path}")] {
        let step = |n| {
            let step = good(rng, n).after(f64::from(rng.u32(..400)));
            if rng.u8(..3) == 0 { random_failure(rng, step, &path) } else { step }
        };
        run = run.on(&route, (1..=6).map(step).collect::<Vec<_>>());
    }
    run
}

/// Adds progress, and an offer to cancel that is not always on the origin that is polled.
fn with_extensions(rng: &mut Rng, step: Step) -> Step {
    let origin = rng.choice(["", "", "https://a.example", "https://foreign.example"]).unwrap();
    offering(step, &format!("{origin}/cancel/e1")).header("skill-progress", &format!("done={}", rng.u8(..3)))
}

struct Call {
    run: Scenario,
    skill: Value,
    deadline_ms: f64,
    has_key: bool,
}

fn any_call(rng: &mut Rng) -> Call {
    let custom = restricted(json!({ "type": "custom" }));
    let (skill, mut credential) = match rng.usize(..6) {
        0 => (descriptor(json!({})), api_key()),
        1 => (restricted(json!({ "type": "api_key" })), api_key()),
        2 => (custom, Credential { has_token: true, has_sign: true, ..Credential::default() }),
        3 => (behind_oauth(), oauth(OAuthClient { posts_secret: rng.bool(), ..confidential() })),
        _ => (behind_oauth(), oauth(signed_in(rng.bool().then_some(0.0)))),
    };
    if rng.bool() {
        credential = only_for(&["https://a.example", "https://id.example"], credential);
    }
    let method = rng.choice(["POST", "POST", "PUT", "DELETE", "GET"]).unwrap();
    let polled = rng.choice(["a", "a", "foreign"]).unwrap();
    let (timeout_ms, has_key) = (f64::from(rng.u32(1..20_000)), rng.u8(..4) == 0);
    let endpoint = json!({
        "method": method,
        "status_url": format!("https://{polled}.example/status/{{execution_id}}"),
        "timeout_ms": timeout_ms,
        "retry": { "max_attempts": rng.u8(1..6), "backoff_ms": rng.u32(..1000) },
    });
    let (skill, is_by_url) = (patched(skill, json!({ "endpoint": endpoint })), rng.u8(..3) == 0);

    let mut run = scenario().holding(credential).with(|options| {
        options.timeout_ms = is_by_url.then_some(timeout_ms);
        options.headers = vec![("traceparent".into(), "trace-1".into())];
        options.idempotency_key = has_key.then(|| "once".into());
    });
    run.random = rng.f64();
    run = serve(run, rng, DESCRIPTOR, |_, _| reply(200, skill.clone()));
    run = serve(run, rng, TOKENS, |_, n| {
        reply(200, json!({ "access_token": format!("access-{n}"), "refresh_token": format!("refresh-{n}") }))
    });
    run = serve(run, rng, &format!("{method} https://a.example/call"), |rng, _| {
        let step = rng.choice([accepted(), accepted(), status("completed"), completed(1)]).unwrap();
        with_extensions(rng, step).header(ACCEPTS, "")
    });
    run = serve(run, rng, STATUS, |rng, _| {
        let name =
            rng.choice(["running", "running", "completed", "completed", "failed", "timeout", "cancelled"]).unwrap();
        with_extensions(rng, if name == "cancelled" { cancelled() } else { status(name) })
    });
    run = serve(run, rng, CANCEL, |rng, _| rng.choice([cancelled(), status("completed"), bare(204)]).unwrap());
    run = serve(run, rng, RESULT, |_, _| completed(1));
    let skill = if is_by_url { json!("https://a.example/summarize.json") } else { skill };
    let deadline_ms = if is_by_url { timeout_ms } else { timeout_ms + limits::DEADLINE_GRACE_MS };
    Call { run, skill, deadline_ms, has_key }
}

/// Whether a server that gave this answer may have done what it was asked.
fn may_have_run(step: &Step) -> bool {
    let is_a_gateways = ResponseStream::header(step, GATEWAY).is_some();
    step.fault != Some(Fault::Refused) && (is_a_gateways || !matches!(step.status, 307 | 308 | 401 | 429 | 503))
}

fn check_secrets(request: &Request) {
    let body = String::from_utf8_lossy(request.body.as_deref().unwrap_or_default());
    let sent = format!("{} {:?} {body}", request.url.as_str(), request.headers);
    for (host, secrets) in [("a.example", &API_SECRETS[..]), ("id.example", &ISSUER_SECRETS)] {
        assert!(request.url.host() == host || !secrets.iter().any(|secret| sent.contains(secret)), "leaked: {sent}");
    }
    assert!(request.url.host() == "a.example" || request.header("traceparent").is_none(), "strayed: {sent}");
}

fn check(Call { run, deadline_ms, has_key, .. }: &Call, error: Option<&SkillError>) {
    // Work that needs no waiting is given a millisecond even after the deadline.
    assert!(run.clock.now() <= deadline_ms + 1.0, "ended at {} ms, past {deadline_ms}", run.clock.now());

    let (sent, answered) = (run.sent.borrow(), run.answered.borrow());
    let (mut runs, mut is_accepted) = (0, false);
    for ((time, request), step) in sent.iter().zip(&*answered) {
        check_secrets(request);
        if request.url.path() == "/call" {
            assert!(!is_accepted, "sent again after it was accepted");
            assert_eq!(request.header("idempotency-key").is_some(), *has_key);
            runs += usize::from(request.method != Method::Get && may_have_run(step));
            let has_arrived = step.fault.is_none() && time + step.delay_ms <= *deadline_ms;
            is_accepted = has_arrived && ResponseStream::header(step, ACCEPTS).is_some();
        }
    }
    assert!(runs <= 1 || *has_key, "ran {runs} times");

    if let Some(error) = error {
        assert_eq!(value(&error.execution)["execution_id"] == "e1", is_accepted, "{}", error.message);
        assert!(error.may_have_run || (runs == 0 && !is_accepted), "may have run: {}", error.message);
        let was_called = sent.iter().any(|(_, request)| request.url.path() == "/call");
        assert!(was_called || !error.may_have_run, "cannot have run: {}", error.message);
    }
    let progress = run.events_of("progress");
    assert!(progress.as_array().unwrap().windows(2).all(|pair| pair[0] != pair[1]), "repeated: {progress}");
    check_shown(run, error);
}

/// Cancels the call's execution as it first stood. Returns whether the provider then said that it was cancelled.
fn check_cancelling(Call { run, deadline_ms, .. }: &Call) -> bool {
    let Some(execution) = run.events_of("status").pointer("/0/execution").cloned() else { return false };
    let started_at = run.clock.now();
    run.sent.take();
    let outcome = run.cancel(&execution);
    assert!(run.clock.now() - started_at <= deadline_ms + 1.0, "cancelling overran");

    let polled = url::Url::parse(execution["status_url"].as_str().unwrap()).unwrap();
    for (_, request) in &*run.sent.borrow() {
        check_secrets(request);
        assert_ne!(request.url.path(), "/call");
        assert!(request.url.path() != "/cancel/e1" || Some(request.url.host()) == polled.host_str());
    }
    if let Err(error) = &outcome {
        assert!(error.may_have_run && value(&error.execution)["execution_id"] == "e1", "{}", error.message);
        assert!(error.reason != Reason::Unsupported || run.requests().is_empty());
    }
    check_shown(run, outcome.as_ref().err());
    outcome.is_ok_and(|status| status["error"]["code"] == "CANCELLED")
}

fn check_shown(run: &Scenario, error: Option<&SkillError>) {
    let shown = serde_json::to_string(&(error.map(error_value), &*run.events.borrow())).unwrap();
    assert!(!API_SECRETS.iter().chain(&ISSUER_SECRETS).any(|secret| shown.contains(secret)), "shown: {shown}");
}

#[test]
fn no_fault_makes_a_call_overrun_repeat_work_hide_a_run_leak_a_secret_or_lose_its_execution() {
    let calls = std::env::var("SIMULATED_CALLS").map_or(CALLS, |count| count.parse().unwrap());
    let mut endings = BTreeSet::new();
    let mut cancellations = 0;
    for seed in 0..calls {
        println!("seed {seed}");
        let call = any_call(&mut Rng::with_seed(seed));
        let error = call.run.invoke(&call.skill).err();
        check(&call, error.as_ref());
        cancellations += u64::from(check_cancelling(&call));
        endings.insert(error.map_or("completed".into(), |error| json!(error.reason).as_str().unwrap().to_owned()));
    }
    assert!(cancellations > calls / 50, "only {cancellations} were cancelled");
    let expected =
        "cancelled completed deadline http network not-json outcome-unknown provider redirected token-refused";
    assert_eq!(Vec::from_iter(endings).join(" "), expected);
}
