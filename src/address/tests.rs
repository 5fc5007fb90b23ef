//! These run natively and in wasm, where the platform's own parser reads each URL.

#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use super::{Forbidden, NamedBy, Policy, Url, normal_form, target, template};

fn url(text: &str) -> Url {
    Url::parse(text).unwrap()
}

#[test]
fn a_local_address_is_known_in_any_spelling() {
    let local = "localhost LOCALHOST. app.localhost 127.0.0.1 127.1 2130706433 0x7f.1 0177.0.0.1 ①②⑦.0.0.1 0 10.1.2.3 \
        172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 [::1] [::] [::ffff:127.0.0.1] [::ffff:a00:1] [64:ff9b::a00:1] \
        [fd00::1] [fe80::1] %6cocalhost";
    for host in local.split(' ') {
        assert!(url(&format!("https://{host}:8443/x")).is_local(), "{host}");
    }
    for host in "a.example localhost.a.example 127.0.0.1.a.example 172.32.0.1 203.0.113.7 [2001:db8::1]".split(' ') {
        assert!(!url(&format!("https://{host}/")).is_local(), "{host}");
    }
}

#[test]
fn only_the_caller_or_a_local_server_may_name_a_local_address() {
    let (policy, local) = (Policy::default(), url("https://10.0.0.1/"));
    let public = url("https://a.example/");
    assert_eq!(policy.check(&local, NamedBy::Caller), Ok(()));
    assert_eq!(policy.check(&local, NamedBy::Server(&url("http://localhost/"))), Ok(()));
    assert_eq!(policy.check(&local, NamedBy::Server(&public)), Err(Forbidden::Local));
    assert_eq!(Policy { allow_local: true, ..policy }.check(&local, NamedBy::Server(&public)), Ok(()));
}

#[test]
fn plain_http_needs_loopback_or_allow_http_and_other_schemes_and_passwords_never_pass() {
    let check = |allow_http, text| Policy { allow_http, allow_local: true }.check(&url(text), NamedBy::Caller);
    assert_eq!(check(false, "http://127.0.0.1:8080/"), Ok(()));
    assert_eq!(check(false, "http://10.0.0.1/"), Err(Forbidden::PlainHttp));
    assert_eq!(check(true, "http://a.example/"), Ok(()));
    assert_eq!(check(true, "ftp://a.example/"), Err(Forbidden::Scheme));
    assert_eq!(check(true, "data:application/json,{}"), Err(Forbidden::Scheme));
    assert_eq!(check(true, "https://me:pw@a.example/"), Err(Forbidden::Password));
    assert_eq!(check(true, "https://a.example/me@b?c=d@e"), Ok(()));
}

#[test]
fn a_target_is_read_as_people_type_it() {
    let fetched = |typed| target::parse(typed).map(|url| target::document_url(url).as_str().to_owned());
    for typed in ["a.example", " A.Example/ \n", "HTTPS://a.example", "a.example:443", "https://a.example/#top"] {
        assert_eq!(fetched(typed).unwrap(), "https://a.example/.well-known/skill-sharing", "{typed}");
    }
    assert_eq!(fetched("localhost:8787").unwrap(), "http://localhost:8787/.well-known/skill-sharing");
    assert_eq!(fetched("[::1]:8787").unwrap(), "http://[::1]:8787/.well-known/skill-sharing");
    assert_eq!(fetched("a.example/tenants/x/").unwrap(), "https://a.example/tenants/x/");
    for typed in ["", "/skills.json", "./skills.json", "a b", "https://"] {
        assert_eq!(fetched(typed), None, "{typed}");
    }
}

#[test]
fn an_execution_id_never_changes_the_rest_of_a_url() {
    let fill = |text, id| template::fill(text, id).map(|url| url.as_str().to_owned());
    let placed = "https://a.example/runs/{execution_id}/status?v=1";
    assert_eq!(fill(placed, "../x?y#z").unwrap(), "https://a.example/runs/..%2Fx%3Fy%23z/status?v=1");
    assert_eq!(fill(placed, "%2e%2e").unwrap(), "https://a.example/runs/%252e%252e/status?v=1");
    assert_eq!(fill("https://a.example/runs/?v=1", "é $&").unwrap(), "https://a.example/runs/%C3%A9%20%24%26?v=1");
    for id in ["", ".", ".."] {
        assert_eq!(fill(placed, id), None);
    }
    assert_eq!(template::sample("https://{execution_id}.a.example/"), None);
}

#[test]
fn a_url_that_skips_the_parser_is_one_that_the_parser_would_not_change() {
    let words =
        ["", "a", "A", "a-", "-", "ab--c", "xn--a", "xn--bcher-kva", "0", "0x7f", "a1", "_", ".", "..", "%2e", "é"];
    let characters = (0..=0x7f_u8).map(|byte| format!("a{}", char::from(byte)));
    let pieces: Vec<String> = words.map(String::from).into_iter().chain(characters).collect();
    let mut skipped = 0;
    for first in words {
        for second in &pieces {
            for text in [format!("https://{first}.{second}/x"), format!("https://a.example/{first}/{second}")] {
                if normal_form::is_plainly_normal(&text) {
                    assert_eq!(normal_form::parse(&text, Some("https://base.example/a/?q")), Some(text));
                    skipped += 1;
                }
            }
        }
    }
    assert!(skipped > 500, "only {skipped} skipped the parser");
}
