//! One skill that a provider publishes, and the checks that it must pass first.

use super::{
    definition::{self, DraftDescriptor},
    text::SkillText,
};
use crate::{
    auth::DEFAULT_KEY_HEADER,
    diagnostics::{Diagnostic, Report, Severity, wording::quote},
    error::{Code, Reason, SkillError},
    http::headers,
    json::{OwnedJson, Path},
    model::{Access, Auth, AuthType, CapabilityType, Parameter, Skill, Summary},
    schema::{
        Budget,
        classify::{SchemaClass, classify},
    },
    server::{
        error_response::ErrorResponse,
        provider::options::{ProviderOptions, SkillOptions},
    },
    validation::{self, Audience, DocumentKind, Source},
};

/// The real URLs may depend on the request, and any will do for the checks.
pub const SAMPLE_BASE_URL: &str = "https://provider.example";

pub struct PublishedSkill {
    /// Its position in the `skills` option, by which the host finds its `run`.
    pub position: usize,
    pub id: String,
    pub capability_type: CapabilityType,
    pub access: Access,
    pub auth: Auth,
    /// A principal must have all of these.
    pub scopes: Vec<String>,
    pub parameters: Vec<Parameter>,
    pub timeout_ms: f64,
    pub is_deferred: bool,
    pub is_inline: bool,
    pub has_own_check: bool,
    pub checks_output: bool,
    /// Whether the operator gave `access`, and did not leave it to the default.
    pub has_own_access: bool,
    pub output_type: String,
    pub text: SkillText,
}

impl PublishedSkill {
    pub fn new(
        position: usize,
        options: &SkillOptions,
        draft: DraftDescriptor,
        provider: &ProviderOptions,
    ) -> Result<Self, SkillError> {
        let summary = Summary::read(draft.members.as_json());
        let text = SkillText::new(&draft, &summary);
        let descriptor = OwnedJson::from_text(text.descriptor(SAMPLE_BASE_URL, true));
        check_descriptor(&descriptor, &summary, position)?;

        let Skill { id, capability_type, access, auth, mut parameters, endpoint, output_type, .. } =
            Skill::read(descriptor.as_json());
        if !options.has_own_check {
            parameters.iter_mut().for_each(|input| input.needs_engine = input.schema.as_ref().and_then(needs_engine));
        }
        let skill = Self {
            position,
            id,
            capability_type,
            access,
            auth,
            scopes: options.scopes.clone(),
            parameters,
            timeout_ms: endpoint.timeout_ms,
            is_deferred: options.is_deferred,
            is_inline: options.is_inline,
            has_own_check: options.has_own_check,
            checks_output: options.checks_output,
            has_own_access: draft.has_own_access,
            output_type,
            text,
        };
        if let Some(problem) = skill.problem(provider, draft.has_own_timeout) {
            return Err(skill.unusable(problem));
        }
        if !provider.has_engine && !skill.has_own_check {
            skill.require_plain_schemas()?;
        }
        Ok(skill)
    }

    /// Without the engine, such a schema could only be skipped, which would let any value through.
    fn require_plain_schemas(&self) -> Result<(), SkillError> {
        let is_plain = |input: &Parameter| input.schema.is_none() || input.needs_engine == Some(false);
        let Some(input) = self.parameters.iter().find(|input| !is_plain(input)) else { return Ok(()) };
        Err(self.unusable(&format!(
            "has a schema for its input {} that needs the engine, as keywords such as \"pattern\" do. \
             Import createProvider from \"skill-sharing/provider\", or write the skill with defineSkill",
            quote(&input.name)
        )))
    }

    /// The header that a caller's API key comes in.
    pub fn key_header(&self) -> Option<&str> {
        self.auth.header.as_deref().or((self.auth.auth_type == AuthType::ApiKey).then_some(DEFAULT_KEY_HEADER))
    }

    pub fn takes_credentials(&self) -> bool {
        self.auth.auth_type != AuthType::None
    }

    /// Whether it takes credentials, and strangers may know how.
    pub fn has_visible_auth(&self) -> bool {
        self.access != Access::Private && self.takes_credentials()
    }

    pub fn parameter(&self, name: &str) -> Option<&Parameter> {
        self.parameters.iter().find(|parameter| parameter.name == name)
    }

    /// The 400 for a call of this skill.
    pub fn invalid_inputs(&self, errors: Vec<Diagnostic>) -> ErrorResponse {
        let summary = format!("The inputs for {} are not valid", quote(&self.id));
        ErrorResponse::from_error(400, &SkillError::invalid(Reason::InvalidInputs, &summary, errors))
    }

    /// Finds anything that a valid descriptor may say, but that this provider could not keep to.
    fn problem(&self, provider: &ProviderOptions, has_own_timeout: bool) -> Option<&'static str> {
        let is_public = self.access == Access::Public;
        Some(if matches!(&*self.id, "." | "..") {
            "has an id that cannot be part of a URL"
        } else if self.key_header().is_some_and(|header| !headers::can_carry_a_key(header)) {
            "has an auth.header that HTTP needs for itself. Name another, such as \"X-API-Key\""
        } else if is_public && !self.scopes.is_empty() {
            "has scopes, but is public, so anyone could call it. Set access to \"restricted\" or \"private\""
        } else if !is_public && !self.takes_credentials() {
            "is not public, so it needs auth, such as { type: \"api_key\" }"
        } else if !is_public && !provider.authenticates {
            "is not public, so the provider needs an authenticate function"
        } else if self.is_deferred && !provider.has_store {
            "is deferred, so the provider needs a store"
        } else if self.is_deferred && !has_own_timeout {
            "is deferred, so it needs a timeout_ms: how long its work may take"
        } else {
            return None;
        })
    }

    pub(super) fn unusable(&self, problem: &str) -> SkillError {
        SkillError::new(Code::Validation, Reason::InvalidDocument, format!("The skill {} {problem}.", quote(&self.id)))
    }
}

/// Returns `None` for a schema that is malformed, or too large to classify.
fn needs_engine(schema: &OwnedJson) -> Option<bool> {
    let (budget, mut report) = (Budget::for_one_call(), Report::with_limits(0, 0));
    let class = classify(schema.as_json(), &Path::Root, &budget, Severity::Error, &mut report).ok()?;
    (class != SchemaClass::Malformed).then_some(class == SchemaClass::NeedsEngine)
}

fn check_descriptor(descriptor: &OwnedJson, summary: &Summary, position: usize) -> Result<(), SkillError> {
    let verdict = validation::validate(Source::Value(descriptor.text()), DocumentKind::Descriptor, Audience::Author);
    // A malformed schema is an error here, because it would let inputs through unchecked.
    let malformed = verdict.warnings.into_iter().filter(|warning| warning.code == "malformed-keyword");
    let errors: Vec<_> = verdict.errors.into_iter().map(definition::explain_for_operator).chain(malformed).collect();
    if errors.is_empty() {
        return Ok(());
    }
    let subject =
        format!("The skill {}, at skills[{position}], is not valid", quote(&summary.id().unwrap_or_default()));
    Err(SkillError::invalid(Reason::InvalidDocument, &subject, errors))
}
