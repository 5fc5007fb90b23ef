use serde_json::json;

use super::{documents::*, scenario::*};
use crate::{
    error::{Code, Reason},
    options::{OAuthClient, Tokens},
};

fn expired() -> Scenario {
    client().holding(oauth(signed_in(Some(0.0))))
}

fn bearers(run: &Scenario) -> Vec<String> {
    run.headers("authorization").iter().filter_map(|value| Some(value.strip_prefix("Bearer ")?.into())).collect()
}

#[test]
fn ten_calls_that_find_a_token_expired_make_one_request_however_long_it_takes() {
    for (held, takes_ms) in [(signed_in(Some(0.0)), 20_000.0), (confidential(), 3000.0)] {
        let saves = usize::from(held.has_on_tokens);
        let run = client().holding(oauth(held)).on(TOKENS, [issued(1).after(takes_ms)]).on(CALL, [completed(1)]);
        assert!(run.invoke_together(&behind_oauth(), &[0.0; 10]).iter().all(Result::is_ok));
        assert_eq!((run.bodies(TOKENS).len(), run.saved.take().len()), (1, saves));
        assert_eq!(bearers(&run), ["access-1"; 10]);
        assert!(run.times()[1..].iter().all(|time| *time >= takes_ms + saves as f64 * SAVING_MS));
    }
}

#[test]
fn a_late_401_for_the_old_token_keeps_the_new_one() {
    let run = client().holding(oauth(signed_in(None))).on(TOKENS, [issued(1), issued(2)]);
    let run = run.on(CALL, [bare(401).after(5000.0), bare(401), completed(1)]);
    assert!(run.invoke_together(&behind_oauth(), &[0.0, 10.0]).iter().all(Result::is_ok));
    assert_eq!(bearers(&run), ["access-0", "access-0", "access-1", "access-1"]);
}

#[test]
fn a_call_takes_over_from_one_that_vanished_with_the_lease() {
    let run = expired().on(TOKENS, [issued(1).after(f64::INFINITY), issued(2)]).on(CALL, [completed(1)]);
    run.abandon(&behind_oauth(), 120.0);
    assert!(run.invoke_together(&behind_oauth(), &[0.0; 5]).iter().all(Result::is_ok));
    assert_eq!((run.bodies(TOKENS).len(), bearers(&run)), (2, vec!["access-2".into(); 5]));
    assert!(run.clock.now() < 1000.0);
}

#[test]
fn tokens_that_were_not_saved_are_saved_by_the_next_call_and_not_asked_for_again() {
    let interruptions: [fn(&Scenario); 2] = [
        |run| run.abandon(&behind_oauth(), SAVING_MS / 2.0),
        |run| {
            run.next_saving_fails.set(true);
            run.invoke(&behind_oauth()).unwrap_err();
        },
    ];
    for interrupt in interruptions {
        let run = expired().on(TOKENS, [issued(1)]).on(CALL, [completed(1)]);
        interrupt(&run);
        run.invoke(&behind_oauth()).unwrap();
        assert_eq!(run.requests(), [TOKENS, CALL]);
        assert_eq!(each(&json!(run.saved.take()), "/refreshToken"), ["refresh-1"]);
    }
}

#[test]
fn a_hung_request_for_client_credentials_does_not_hold_up_other_calls() {
    let run = client().holding(oauth(confidential())).on(CALL, [completed(1)]);
    let run = run.on(TOKENS, [issued(1).after(f64::INFINITY), issued(2)]);
    let mut outcomes = run.invoke_together(&behind_oauth(), &[0.0, 10.0]);
    outcomes.pop().unwrap().unwrap();
    fails(outcomes.remove(0), Code::InvocationTimeout, Reason::Deadline);
}

#[test]
fn a_refusal_is_shared_with_the_calls_that_waited_but_a_later_call_asks_again() {
    let refusal = reply(400, json!({ "error": "invalid_grant" })).after(100.0);
    let run = expired().on(TOKENS, [refusal, issued(1)]).on(CALL, [completed(1)]);
    for outcome in run.invoke_together(&behind_oauth(), &[0.0; 3]) {
        let error = fails(outcome, Code::AuthRequired, Reason::TokenRefused);
        assert_eq!((error.status, value(&error.details)), (Some(400), json!({ "error": "invalid_grant" })));
    }
    run.invoke(&behind_oauth()).unwrap();
    assert_eq!(run.requests(), [TOKENS, TOKENS, CALL]);
}

#[test]
fn a_token_is_kept_until_shortly_before_it_expires() {
    let run = client().holding(oauth(confidential())).on(TOKENS, [issued(1), issued(2)]).on(CALL, [completed(1)]);
    for wait_ms in [0.0, 3_569_000.0, 1000.0] {
        run.wait(wait_ms);
        run.invoke(&behind_oauth()).unwrap();
    }
    assert_eq!(bearers(&run), ["access-1", "access-1", "access-2"]);
    assert!(run.bodies(TOKENS).iter().all(|form| form.starts_with("grant_type=client_credentials")));
}

#[test]
fn a_rotated_token_is_found_from_any_of_its_generations() {
    let generation = |n| {
        let tokens = Tokens { refresh_token: Some(format!("refresh-{n}")), ..Tokens::default() };
        oauth(OAuthClient { tokens, ..signed_in(None) })
    };
    let mut run = client().on(TOKENS, [issued(1), issued(2), issued(3)]).on(CALL, [completed(1)]);
    for (n, wait_ms) in [(0, 0.0), (1, 0.0), (1, 4e6), (0, 0.0), (2, 0.0), (0, 4e6)] {
        run = run.holding_only(generation(n));
        run.wait(wait_ms);
        run.invoke(&behind_oauth()).unwrap();
    }
    assert_eq!(bearers(&run), ["access-1", "access-1", "access-2", "access-2", "access-2", "access-3"]);
    assert!(run.bodies(TOKENS).iter().enumerate().all(|(n, form)| form.contains(&format!("=refresh-{n}&"))));
}

#[test]
fn credentials_that_differ_in_anything_share_no_token() {
    let user = |name: &str| Tokens { refresh_token: Some(name.into()), ..Tokens::default() };
    let tenants = [
        confidential(),
        OAuthClient { client_id: "app-2".into(), ..confidential() },
        OAuthClient { client_secret: Some("a guess".into()), ..confidential() },
        OAuthClient { scopes: Some("read".into()), ..confidential() },
        OAuthClient { token_url: Some("https://id.example/token?tenant=2".into()), ..confidential() },
        OAuthClient { tokens: user("ann's"), ..confidential() },
        OAuthClient { tokens: user("bob's"), ..confidential() },
    ];
    let mut run = client().on(TOKENS, (0..tenants.len()).map(issued)).on(CALL, [completed(1)]);
    for (n, tenant) in tenants.iter().enumerate().chain(tenants.iter().enumerate()) {
        run = run.holding_only(oauth(tenant.clone()));
        run.invoke(&behind_oauth()).unwrap();
        assert_eq!(bearers(&run).pop(), Some(format!("access-{n}")));
    }
}

#[test]
fn a_token_that_the_caller_gives_overrides_the_cached_one() {
    let tokens = Tokens { access_token: Some("ann's-token".into()), ..Tokens::default() };
    let run = client().on(TOKENS, [issued(1)]).on(CALL, [completed(1)]).holding(oauth(confidential()));
    run.invoke(&behind_oauth()).unwrap();
    let run = run.holding_only(oauth(OAuthClient { tokens, ..confidential() }));
    run.invoke(&behind_oauth()).unwrap();
    assert_eq!(bearers(&run), ["access-1", "ann's-token"]);
}
