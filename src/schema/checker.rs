//! Applies a schema with whichever checker can handle it.

use super::{
    budget::{Budget, BudgetExceeded},
    classify::{SchemaClass, classify},
    engine_answer,
    engine_host::{SchemaCheckRequest, SchemaEngine},
    plain,
    skipped::Skipped,
    violation::{Subject, Violation},
};
use crate::{
    diagnostics::{Report, Severity},
    json::{Json, Path},
};

/// The checks of one call, which share a budget.
pub struct Checker<'h, H> {
    pub host: &'h H,
    pub budget: &'h Budget,
}

impl<H: SchemaEngine> Checker<'_, H> {
    /// Reports how the value breaks the schema. If the schema cannot be applied, it warns of that and returns why.
    /// `needs_engine` is given only for a schema that has been classified already, and found well formed.
    pub async fn apply<'a>(
        &self,
        schema: Json<'_>,
        needs_engine: Option<bool>,
        subject: &Subject<'_, 'a>,
        report: &mut Report<'a>,
    ) -> Option<Skipped> {
        let mut malformed = Report::with_limits(1, 0);
        let class = match needs_engine {
            Some(false) => Ok(SchemaClass::Plain),
            Some(true) => Ok(SchemaClass::NeedsEngine),
            None => classify(schema, &Path::Root, self.budget, Severity::Error, &mut malformed),
        };
        let checked = match malformed.finish(None).errors.pop() {
            Some(problem) => Err(Skipped::Malformed(Box::new(problem))),
            None => {
                let budget = self.budget.with_allowance(subject.value.text().len());
                let checker = Checker { budget: &budget, ..*self };
                let checked = checker.check(schema, class, Some(subject), false, report).await;
                self.budget.settle(budget);
                checked
            }
        };
        let skipped = checked.err()?;
        report.warning(subject.value.text(), &subject.path, &|_| skipped.warning(&(subject.name)()));
        Some(skipped)
    }

    /// Reports why the schema at `path` cannot be applied, or how its default breaks it.
    pub async fn check_definition<'a>(
        &self,
        schema: Json<'a>,
        path: &Path<'_>,
        default: Option<&Subject<'_, 'a>>,
        report: &mut Report<'a>,
    ) {
        let class = classify(schema, path, self.budget, Severity::Error, report);
        if class != Ok(SchemaClass::Malformed)
            && let Err(skipped) = self.check(schema, class, default, true, report).await
        {
            let culprit = schema.at(skipped.pointer()).unwrap_or(schema);
            let pointer = format!("{path}{}", skipped.pointer());
            report.error(culprit.text(), &Path::Written(&pointer), &|subject| skipped.error(subject));
        }
    }

    async fn check<'a>(
        &self,
        schema: Json<'_>,
        class: Result<SchemaClass, BudgetExceeded>,
        subject: Option<&Subject<'_, 'a>>,
        probes: bool,
        report: &mut Report<'a>,
    ) -> Result<(), Skipped> {
        let value = subject.map(|subject| subject.value);
        let mut found =
            |violation: Violation<'a, '_>| subject.iter().for_each(|subject| violation.report(subject, report));
        if class? == SchemaClass::Plain {
            return value.map_or(Ok(()), |value| Ok(plain::check(schema, value, self.budget, &mut found)?));
        }
        let allowed =
            self.budget.share_for_engine(schema.text().len() + value.map_or(0, |value| value.text().len()))?;
        let run = self
            .host
            .run_engine(&SchemaCheckRequest { schema, value, probes }, allowed)
            .await
            .map_err(Skipped::NoEngine)?;
        self.budget.pay_for(&run);
        let is_complete = engine_answer::read(&run.answer.ok_or(BudgetExceeded)?, value, &mut found)?;
        if !is_complete {
            report.mark_truncated();
        }
        Ok(())
    }
}
