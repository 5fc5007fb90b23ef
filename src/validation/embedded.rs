//! `checkSchemas`: every embedded schema must compile, and accept its default.

use super::{source::Source, verdict::usable_descriptor};
use crate::{
    diagnostics::{Report, Severity, Validation},
    json::{Json, Kind, Path},
    model::Edition,
    schema::{Budget, Checker, SchemaEngine, Subject},
};

pub async fn check_schemas(host: &impl SchemaEngine, source: Source<'_>) -> Validation {
    match usable_descriptor(source) {
        Ok(descriptor) => check_embedded_schemas(host, source, descriptor).await,
        Err(verdict) => verdict,
    }
}

/// `descriptor` was read from `source`, and a call would accept it.
pub async fn check_embedded_schemas<'a>(
    host: &impl SchemaEngine,
    source: Source<'a>,
    descriptor: Json<'a>,
) -> Validation {
    let checker = Checker { host, budget: &Budget::for_one_call() };
    let mut report = Report::new();
    let [inputs, output] = descriptor.pick(["inputs", "output"]);
    let inputs =
        inputs.into_iter().flat_map(Json::items).enumerate().map(|(index, input)| (format!("/inputs/{index}"), input));
    for (pointer, owner) in inputs.chain(output.map(|output| ("/output".into(), output))) {
        let [Some(schema), default] = owner.pick(["schema", "default"]) else { continue };
        let name = &format!("{pointer}/default");
        let default = default.filter(|default| default.kind() != Kind::Null);
        let (path, name) = (Path::Written(name), &|| name.clone());
        let default = default.map(|value| Subject { value, path, name, severity: Severity::Error });
        checker
            .check_definition(schema, &Path::Written(&pointer).member("schema"), default.as_ref(), &mut report)
            .await;
    }
    report.finish(source.locator().as_mut()).into_validation(Some(Edition::of(descriptor).name()))
}
