//! A schema, with its `$ref`s followed and its `allOf` merged.

use std::borrow::Cow;

use super::types::Types;

/// Names a schema that may not have been read yet.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct SchemaId(pub(super) usize);

/// A keyword, and its value as JSON text.
pub type Keyword<'a> = (&'static str, Cow<'a, str>);

#[derive(Clone, Default)]
pub struct Schema<'a> {
    /// The name of the component that a `$ref` led to.
    pub component: Option<String>,
    /// `None` if it names no type. An empty set is the schema `false`.
    pub types: Option<Types>,
    pub is_nullable: bool,
    pub is_read_only: bool,
    pub is_write_only: bool,
    /// Whether it is the base of a `discriminator`, so that a value may have the properties of a subtype too.
    pub has_subtypes: bool,
    /// Whether it stands for raw bytes.
    pub is_file: bool,
    /// The `contentMediaType` of a file.
    pub media_type: Option<Cow<'a, str>>,
    /// Whether it accepts more than the document says. Under `not` or `if`, that would refuse good values.
    pub is_loose: bool,
    pub description: Option<String>,
    /// The keywords that only inform, such as `default`.
    pub notes: Vec<Keyword<'a>>,
    /// The keywords that hold no schema, such as `maxLength`.
    pub constraints: Vec<Keyword<'a>>,
    /// `enum` or `const`, each value as JSON text.
    pub values: Option<Vec<Cow<'a, str>>>,
    pub properties: Vec<(Cow<'a, str>, SchemaId)>,
    pub required: Vec<Cow<'a, str>>,
    pub pattern_properties: Vec<(Cow<'a, str>, SchemaId)>,
    pub additional_properties: Option<SchemaId>,
    pub prefix_items: Vec<SchemaId>,
    pub items: Option<SchemaId>,
    pub property_names: Option<SchemaId>,
    /// The branches of each `anyOf` and `oneOf`.
    pub unions: Vec<Vec<SchemaId>>,
    pub not: Option<SchemaId>,
    pub condition: Option<Condition>,
}

#[derive(Clone, Copy)]
pub struct Condition {
    pub test: SchemaId,
    pub then: Option<SchemaId>,
    pub otherwise: Option<SchemaId>,
}

impl Schema<'_> {
    pub fn is_false(&self) -> bool {
        self.types == Some(Types::NONE)
    }

    pub fn allow_null(&mut self) {
        self.is_nullable = true;
        self.types = self.types.map(|types| types | Types::NULL);
        if let Some(values) = self.values.as_mut().filter(|values| !values.contains(&"null".into())) {
            values.push("null".into());
        }
    }

    pub fn has_children(&self) -> bool {
        let lists = [self.properties.len(), self.pattern_properties.len(), self.prefix_items.len(), self.unions.len()];
        let singles = [self.additional_properties, self.items, self.property_names, self.not];
        lists != [0; 4] || singles != [None; 4] || self.condition.is_some()
    }

    pub fn accepts_anything(&self) -> bool {
        let has_rules = !self.constraints.is_empty() || !self.required.is_empty() || self.values.is_some();
        self.types.is_none() && !has_rules && !self.has_children()
    }
}
