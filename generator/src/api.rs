//! The fields that a kind offers its users. CRDs, Rust types and reference pages all start here.

use std::borrow::Cow;

use jetbridge_model::{Extra, Form, Kind, Object, Property, SecretForm};

/// With more fields than this, three copies no longer fit into one object in etcd.
const MAX_FIELDS: usize = 2500;
const MAX_DESCRIPTION_BYTES: usize = 500_000;

#[derive(Debug, Clone, Copy, PartialEq)]
#[expect(clippy::enum_variant_names, reason = "these are their names in a manifest")]
pub enum Section {
    ForProvider,
    InitProvider,
    AtProvider,
}

#[derive(Debug)]
pub struct Member<'a> {
    pub name: Cow<'a, str>,
    pub shape: Shape<'a>,
    pub description: Cow<'a, str>,
    pub need: Need,
    /// Absent for the fields that are no arguments of the object.
    pub property: Option<&'a Property>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Need {
    Optional,
    /// Required unless the resource is only observed.
    ToWrite,
    Always,
}

#[derive(Debug)]
pub enum Shape<'a> {
    String,
    Number,
    Bool,
    Duration,
    Any,
    /// An object too deep to describe. The controller and the plugin still check it.
    Undescribed,
    List(Box<Shape<'a>>, Merge),
    Map(Box<Shape<'a>>),
    Object(Vec<Member<'a>>),
    /// The key of a [`Merge::ByIndex`] list.
    Index,
    Reference,
    Selector,
    SecretKey,
    Secret,
}

/// How server-side apply merges a list.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Merge {
    Atomic,
    Set,
    ByIndex,
}

pub struct Api<'a> {
    layout: &'a Object,
    region: Option<&'a str>,
    /// How many levels of objects are described.
    depth: usize,
    described: bool,
}

impl<'a> Api<'a> {
    pub fn of(kind: &'a Kind) -> Self {
        let region = kind.rules.lifecycle.region.as_ref().map(|region| region.argument.as_str());
        Self { region, ..Self::of_layout(&kind.layout) }
    }

    pub fn of_layout(layout: &'a Object) -> Self {
        let (mut level, mut depth, mut fields, mut bytes) = (vec![layout], 0, 0, 0);
        while !level.is_empty() {
            let properties = || level.iter().flat_map(|object| &object.properties);
            fields += properties().count();
            if fields > MAX_FIELDS && depth > 0 {
                break;
            }
            bytes += properties().map(|property| property.description.len()).sum::<usize>();
            level = properties().filter_map(|property| property.form.object()).collect();
            depth += 1;
        }
        Self { layout, region: None, depth, described: bytes <= MAX_DESCRIPTION_BYTES }
    }

    pub fn members(&self, section: Section) -> Vec<Member<'a>> {
        self.object(self.layout, section, 1)
    }

    fn object(&self, object: &'a Object, section: Section, depth: usize) -> Vec<Member<'a>> {
        let mut members = Vec::new();
        let helper = |name: &'a str, shape, description: String| Member {
            name: name.into(),
            shape,
            description: description.into(),
            need: Need::Optional,
            property: None,
        };
        for property in object.properties.iter().filter(|property| is_in(property, section)) {
            members.push(self.member(property, section, depth));
            if let Some(reference) =
                property.reference.as_ref().filter(|_| section != Section::AtProvider)
            {
                let (kind, field) = (&reference.to.kind, &property.json);
                let shape = match property.form.is_array() {
                    true => Shape::List(Box::new(Shape::Reference), Merge::Atomic),
                    false => Shape::Reference,
                };
                members.push(helper(
                    &reference.ref_field,
                    shape,
                    format!("Sets {field} from the named {kind}."),
                ));
                let description = format!("Sets {field} from the {kind} with these labels.");
                members.push(helper(&reference.selector_field, Shape::Selector, description));
            }
        }
        for extra in &object.extras {
            let (shape, description) = match (extra, section) {
                (Extra::Index, Section::ForProvider | Section::InitProvider) => {
                    (Shape::Index, "The key by which server-side apply merges this list.")
                }
                (Extra::Flag(_), Section::ForProvider | Section::InitProvider) => {
                    (Shape::Bool, "Generates the value if the referenced Secret does not hold one.")
                }
                (Extra::Timeouts(operations), Section::ForProvider) => {
                    let member = |name: &&'a str| helper(name, Shape::Duration, String::new());
                    (
                        Shape::Object(operations.iter().map(member).collect()),
                        "How long the plugin may take over each operation, such as 45m or 1h30m.",
                    )
                }
                _ => continue,
            };
            members.push(helper(extra.name(), shape, description.to_owned()));
        }
        // A real argument wins over a reference field of the same name.
        members
            .sort_by(|a, b| (&a.name, a.property.is_none()).cmp(&(&b.name, b.property.is_none())));
        members.dedup_by(|later, earlier| later.name == earlier.name);
        members
    }

    fn member(&self, property: &'a Property, section: Section, depth: usize) -> Member<'a> {
        let shape = match (property.secret, property.secret_form()) {
            (false, _) => self.shape(&property.form, section, depth),
            (true, SecretForm::Key) => Shape::SecretKey,
            (true, SecretForm::Keys) => Shape::List(Box::new(Shape::SecretKey), Merge::Atomic),
            (true, SecretForm::Whole) => Shape::Secret,
        };
        let required = property.required || self.region == Some(&property.name);
        let need = match section {
            Section::ForProvider if depth == 1 && required && property.reference.is_none() => {
                if property.identifier {
                    Need::Always
                } else {
                    Need::ToWrite
                }
            }
            _ => Need::Optional,
        };
        // Each description appears once, which keeps a CRD at a third of the size.
        let is_home =
            section == if property.in_spec { Section::ForProvider } else { Section::AtProvider };
        let description = match (is_home && self.described, property.description.trim()) {
            (false, _) => "".into(),
            (true, text) if property.deprecated => {
                format!("Deprecated. {text}").trim_end().to_owned().into()
            }
            (true, text) => text.into(),
        };
        Member {
            name: property.spec_name().into(),
            shape,
            description,
            need,
            property: Some(property),
        }
    }

    fn shape(&self, form: &'a Form, section: Section, depth: usize) -> Shape<'a> {
        let inner = |form| Box::new(self.shape(form, section, depth));
        match form {
            Form::String => Shape::String,
            Form::Number => Shape::Number,
            Form::Bool => Shape::Bool,
            Form::Any | Form::Tuple(_) => Shape::Any,
            Form::Set(element) if element.is_scalar() => Shape::List(inner(element), Merge::Set),
            Form::List(element) | Form::Set(element) => {
                let element = inner(element);
                let keyed = matches!(&*element, Shape::Object(members)
                    if members.iter().any(|member| matches!(member.shape, Shape::Index)));
                Shape::List(element, if keyed { Merge::ByIndex } else { Merge::Atomic })
            }
            Form::Map(element) => Shape::Map(inner(element)),
            Form::Object(_) | Form::Embedded { .. } if depth >= self.depth => Shape::Undescribed,
            Form::Object(object) | Form::Embedded { object, .. } => {
                Shape::Object(self.object(object, section, depth + 1))
            }
        }
    }
}

fn is_in(property: &Property, section: Section) -> bool {
    match section {
        Section::ForProvider => property.in_spec,
        Section::InitProvider => property.in_spec && !property.identifier,
        Section::AtProvider => !property.secret,
    }
}

impl<'a> Shape<'a> {
    /// What is left after looking through lists and maps.
    pub fn element(&self) -> &Shape<'a> {
        match self {
            Shape::List(element, _) | Shape::Map(element) => element.element(),
            other => other,
        }
    }
}
