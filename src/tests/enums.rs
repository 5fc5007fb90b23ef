//! Checks that the enums of `model` agree with the schemas.

use serde_json::{Value, json};

use crate::model::{Access, AuthType, CapabilityType, ExecutionStatus, Method, ValueType};

const SCHEMAS: [(&str, &str); 2] =
    [("1.0.0", include_str!("../../schema/1.0.0/schema.json")), ("1.0", include_str!("../../schema/1.0/schema.json"))];

#[test]
fn each_enum_has_the_values_that_both_editions_list() {
    for (edition, schema) in SCHEMAS {
        let schema: Value = schema.parse().unwrap();
        for (definition, names) in [
            ("Access", Access::NAMES),
            ("Auth/properties/type", AuthType::NAMES),
            ("CapabilityType", CapabilityType::NAMES),
            ("Endpoint/properties/method", Method::NAMES),
            ("ExecutionStatus", ExecutionStatus::NAMES),
            ("Parameter/properties/type", ValueType::NAMES),
        ] {
            let listed = schema.pointer(&format!("/$defs/{definition}/enum"));
            assert_eq!(listed, Some(&json!(names)), "{definition} in edition {edition}");
        }
    }
}
