//! Checks an output against `output.schema`. The work is done by then, so a mismatch is only a warning.

use super::{execution::Execution, output::Output};
use crate::{
    diagnostics::{Report, Severity},
    http::{Host, Session},
    json::{self, Path},
    model::ExecutionStatus,
    schema::{Skipped, Subject},
};

pub async fn add_warnings(session: &Session<'_, impl Host>, execution: &mut Execution) {
    let Some(checker) = session.schema_checker() else { return };
    let Some(Ok(schema)) = execution.output_schema.as_deref().map(json::parse) else { return };
    let (ExecutionStatus::Completed, Some(Output::Json(output))) = (execution.state.status, &execution.state.output)
    else {
        return;
    };
    let subject =
        Subject { value: output.as_json(), pointer: "/output", name: "The output", severity: Severity::Warning };
    let mut report = Report::new();
    if session.until_deadline(checker.apply(schema, &subject, &mut report)).await.is_none() {
        let skipped = Skipped::NoEngine("the deadline passed first".into());
        report.warning(output.text(), &Path::Written(subject.pointer), &|_| skipped.warning(subject.name));
    }
    for warning in report.finish(None).warnings {
        execution.warn(&warning, &session.secrets);
    }
}
