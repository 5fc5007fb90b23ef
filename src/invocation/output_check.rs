//! Checks an output. The work is done by then, so whatever is wrong with it is only a warning.

use super::{execution::Execution, output::Output};
use crate::{
    diagnostics::{Redactor, Report, Severity, describe_rounded_integers},
    http::{Host, Session},
    json::{self, Path},
    model::ExecutionStatus,
    schema::{Skipped, Subject},
};

pub async fn warn_of_schema_violations(session: &Session<'_, impl Host>, execution: &mut Execution) {
    let Some(checker) = session.schema_checker() else { return };
    let Some(Ok(schema)) = execution.output_schema.as_deref().map(json::parse) else { return };
    let (ExecutionStatus::Completed, Some(Output::Json(output))) = (execution.state.status, &execution.state.output)
    else {
        return;
    };
    let name = &|| String::from("The output");
    let subject =
        Subject { value: output.as_json(), path: Path::Written("/output"), name, severity: Severity::Warning };
    let mut report = Report::new();
    if session.until_deadline(checker.apply(schema, None, &subject, &mut report)).await.is_none() {
        let skipped = Skipped::NoEngine("the deadline passed first".into());
        report.warning(output.text(), &subject.path, &|_| skipped.warning(&name()));
    }
    for warning in report.finish(None).warnings {
        execution.warn(&warning, &session.secrets);
    }
}

pub fn warn_of_rounded_integers(execution: &mut Execution, secrets: &Redactor) {
    let Some(Output::Json(output)) = &execution.state.output else { return };
    let hint = "Take its digits from \"actual\", and ask the provider to send it as a string.";
    for warning in describe_rounded_integers(output.as_json(), "/output", hint) {
        execution.warn(&warning, secrets);
    }
}
