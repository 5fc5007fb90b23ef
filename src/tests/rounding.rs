use fastrand::Rng;

use crate::{diagnostics::describe_rounded_integers, json, limits};

fn rounded(text: &str) -> Vec<String> {
    let found = json::rounded_integers(json::parse(text).unwrap());
    found.map(|integer| format!("{} {}", integer.pointer, integer.number.text())).collect()
}

#[test]
fn an_integer_is_rounded_if_a_double_prints_another_value() {
    let changed = "9007199254740993 -9007199254740993 9223372036854775808 1234567890123456789.0 \
                   1.234567890123456789e18 0.1234567890123456789E+19 1e400";
    for number in changed.split(' ') {
        assert_eq!(rounded(number), [format!(" {number}")]);
    }
    let kept = "0 -0 9007199254740992 9223372036854776000 1e21 1000000000000000000000 10.0e20 1e308 1e-400 \
                0.12345678901234567891 12345678901234567.89 \"9007199254740993\"";
    for number in kept.split(' ') {
        assert_eq!(rounded(number), [""; 0], "{number}");
    }
}

#[test]
fn the_verdict_agrees_with_arithmetic_on_wider_integers() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..5000 {
        let integer = (rng.i128(..) >> rng.u32(50..90)) / 1000 * 10_i128.pow(rng.u32(..6));
        let survives = (integer as f64).to_string() == integer.to_string();
        assert_eq!(rounded(&integer.to_string()).is_empty(), survives, "{integer}");
    }
}

#[test]
fn each_is_found_at_its_own_path() {
    let text = r#"{"a":[[],{},[1,1e400],{"x":"y","~/":1e401}],"b":{"c":{}},"d":1e402}"#;
    assert_eq!(rounded(text), ["/a/2/1 1e400", "/a/3/~0~1 1e401", "/d 1e402"]);
}

#[test]
fn a_flood_of_them_is_cut_off_by_count_and_by_the_length_of_the_paths() {
    let list = format!("[{}1]", "1e400,".repeat(1000));
    let under_a_long_name = format!(r#"{{"{}":{list}}}"#, "a".repeat(limits::PATH_BYTES));
    for (text, listed) in [(list, limits::DIAGNOSTICS), (under_a_long_name, 1)] {
        let diagnostics = describe_rounded_integers(json::parse(&text).unwrap(), "", "");
        assert_eq!((diagnostics.len(), &diagnostics[listed].actual), (listed + 1, &None));
    }
}
