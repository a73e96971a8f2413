//! The shape that a Terraform object has in a manifest.

use jetbridge_value::{Block, Field, Nesting, Path, Shape, Step, Type};

use crate::{FieldRules, Reference, timeouts::TIMEOUTS};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Object {
    pub properties: Vec<Property>,
    /// Spec fields that are no arguments of the object.
    pub extras: Vec<Extra>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Extra {
    /// The string key `index` of a list that server-side apply merges.
    Index,
    /// A boolean of this name.
    Flag(String),
    /// The plugin's `timeouts` block, with these operations. It is no part of the object.
    Timeouts(Vec<&'static str>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Property {
    /// Terraform's name.
    pub name: String,
    /// The name in status. See [`Property::spec_name`].
    pub json: String,
    pub form: Form,
    pub in_spec: bool,
    /// Given by a Secret reference, and kept out of status.
    pub secret: bool,
    /// The plugin requires it.
    pub required: bool,
    /// Needed even to observe, and absent from `initProvider`.
    pub identifier: bool,
    pub reference: Option<Reference>,
    pub deprecated: bool,
    pub description: String,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Form {
    String,
    Number,
    Bool,
    /// Any JSON.
    Any,
    List(Box<Form>),
    Set(Box<Form>),
    Map(Box<Form>),
    Tuple(Vec<Form>),
    Object(Object),
    /// One object in the manifest; a list or set of one in Terraform.
    Embedded {
        object: Object,
        set: bool,
    },
}

/// How a secret argument is given.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SecretForm {
    /// One key of a Secret. It holds JSON unless the argument is a string.
    Key,
    /// A list of keys, for a list of strings.
    Keys,
    /// A whole Secret, for a map of strings.
    Whole,
}

/// `kms_key_id` becomes `kmsKeyId`: field names know no acronyms.
pub fn camel_case(terraform_name: &str) -> String {
    let mut name = String::new();
    for word in terraform_name.split('_') {
        let mut letters = word.chars();
        if !name.is_empty() {
            name.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        }
        name.extend(letters);
    }
    name
}

impl Extra {
    pub fn name(&self) -> &str {
        match self {
            Extra::Index => "index",
            Extra::Flag(name) => name,
            Extra::Timeouts(_) => TIMEOUTS,
        }
    }
}

impl Property {
    pub fn spec_name(&self) -> String {
        if self.secret { format!("{}SecretRef", self.json) } else { self.json.clone() }
    }

    pub fn secret_form(&self) -> SecretForm {
        match &self.form {
            Form::List(element) | Form::Set(element) if **element == Form::String => {
                SecretForm::Keys
            }
            Form::Map(element) if **element == Form::String => SecretForm::Whole,
            _ => SecretForm::Key,
        }
    }
}

impl Form {
    pub fn is_scalar(&self) -> bool {
        matches!(self, Form::String | Form::Number | Form::Bool)
    }

    /// Whether the manifest holds an array.
    pub fn is_array(&self) -> bool {
        matches!(self, Form::List(_) | Form::Set(_) | Form::Tuple(_))
    }

    /// The object that this is, or is a collection of.
    pub fn object(&self) -> Option<&Object> {
        match self {
            Form::Object(object) | Form::Embedded { object, .. } => Some(object),
            Form::List(element) | Form::Set(element) | Form::Map(element) => element.object(),
            _ => None,
        }
    }
}

impl Object {
    /// Lays out a resource or a provider's configuration.
    pub fn new(block: &Block, rules: &FieldRules) -> Self {
        let mut object = Builder { rules }.block(block, "", true);
        object
            .extras
            .extend(rules.generated.iter().map(|generated| Extra::Flag(generated.flag.clone())));
        object
    }

    pub fn property(&self, terraform_name: &str) -> Option<&Property> {
        self.properties.iter().find(|property| property.name == terraform_name)
    }

    /// The property at a dotted path without positions.
    pub fn find(&self, path: &str) -> Option<&Property> {
        match path.split_once('.') {
            None => self.property(path),
            Some((first, rest)) => self.property(first)?.form.object()?.find(rest),
        }
    }

    /// The form of what lies at `path`. At the one element of an embedded list, that of the list.
    pub fn form_at(&self, path: &Path) -> Option<&Form> {
        let mut form = &self.property(path.root()?)?.form;
        for step in path.0.iter().skip(1) {
            form = match (form, step) {
                (Form::Embedded { .. }, Step::Index(_)) => form,
                (Form::Object(object) | Form::Embedded { object, .. }, Step::Name(name)) => {
                    &object.property(name)?.form
                }
                (Form::List(element) | Form::Set(element) | Form::Map(element), _) => element,
                _ => return None,
            };
        }
        Some(form)
    }

    /// `path` as the manifest spells it under `root`. Stops at a secret, whose keys are secret too.
    pub fn spell(&self, root: &str, path: &Path) -> String {
        let mut spelled = root.to_owned();
        let (mut object, mut form) = (Some(self), None::<&Form>);
        for step in &path.0 {
            form = match (step, object, form) {
                (Step::Index(_), _, Some(Form::Embedded { .. })) => continue,
                (Step::Name(name), Some(object), _) => {
                    let property = object.property(name);
                    let dot = if spelled.is_empty() { "" } else { "." };
                    spelled += &format!(
                        "{dot}{}",
                        property.map_or_else(|| camel_case(name), Property::spec_name)
                    );
                    if property.is_some_and(|property| property.secret) {
                        break;
                    }
                    property.map(|property| &property.form)
                }
                (_, _, form) => {
                    spelled += &format!("[{}]", Path(vec![step.clone()]));
                    match form {
                        Some(Form::List(element) | Form::Set(element) | Form::Map(element)) => {
                            Some(&**element)
                        }
                        _ => None,
                    }
                }
            };
            object = form
                .filter(|form| matches!(form, Form::Object(_) | Form::Embedded { .. }))
                .and_then(Form::object);
        }
        spelled
    }
}

struct Builder<'a> {
    rules: &'a FieldRules,
}

impl Builder<'_> {
    fn block(&self, block: &Block, prefix: &str, in_spec: bool) -> Object {
        let is_timeouts = |name: &str, field: &Field| {
            prefix.is_empty() && name == TIMEOUTS && field.nested().is_some()
        };
        let fields = block.fields.iter().filter(|(name, field)| !is_timeouts(name, field));
        let mut object = Object {
            properties: fields
                .map(|(name, field)| self.property(name, field, prefix, in_spec))
                .collect(),
            extras: Vec::new(),
        };
        // `a_1` and `a1` share a camel-case name. The later one keeps its Terraform name.
        for at in 1..object.properties.len() {
            let (earlier, rest) = object.properties.split_at_mut(at);
            if earlier.iter().any(|other| other.json == rest[0].json) {
                rest[0].json = rest[0].name.clone();
            }
        }
        let indexed =
            prefix.strip_suffix('.').is_some_and(|path| self.rules.indexed.contains(path));
        object
            .extras
            .extend((indexed && object.property("index").is_none()).then_some(Extra::Index));
        object
    }

    fn property(&self, name: &str, field: &Field, prefix: &str, parent_in_spec: bool) -> Property {
        let path = format!("{prefix}{name}");
        // The legacy SDK declares every resource's `id` optional and computed.
        let is_id = path == "id" && field.computed;
        let in_spec =
            parent_in_spec && field.is_argument() && !is_id && !self.rules.omitted.contains(&path);
        let secret = field.is_secret() || self.rules.secret.contains(&path);
        Property {
            name: name.to_owned(),
            json: self.rules.renamed.get(&path).cloned().unwrap_or_else(|| camel_case(name)),
            form: self.form(field, &path, in_spec),
            in_spec,
            secret,
            required: field.required,
            identifier: self.rules.identifiers.contains(&path),
            reference: self.rules.references.get(&path).filter(|_| in_spec && !secret).cloned(),
            deprecated: field.deprecated,
            description: field.description.clone(),
        }
    }

    fn form(&self, field: &Field, path: &str, in_spec: bool) -> Form {
        let (form, single) = match &field.shape {
            Shape::Typed(ty) => (self.typed(ty, path, in_spec), false),
            Shape::Attributes(nested) | Shape::Blocks(nested) => {
                let object =
                    Box::new(Form::Object(self.block(&nested.block, &format!("{path}."), in_spec)));
                let form = match nested.nesting {
                    Nesting::Single | Nesting::Group => *object,
                    Nesting::List => Form::List(object),
                    Nesting::Set => Form::Set(object),
                    Nesting::Map => Form::Map(object),
                };
                (form, nested.max_items == 1)
            }
        };
        let embed =
            self.rules.as_object.contains(path) || single && !self.rules.as_list.contains(path);
        let set = matches!(form, Form::Set(_));
        match form {
            Form::List(element) | Form::Set(element) if embed => match *element {
                Form::Object(object) => Form::Embedded { object, set },
                other if set => Form::Set(Box::new(other)),
                other => Form::List(Box::new(other)),
            },
            form => form,
        }
    }

    fn typed(&self, ty: &Type, path: &str, in_spec: bool) -> Form {
        let element = |ty: &Type| Box::new(self.typed(ty, path, in_spec));
        match ty {
            Type::String => Form::String,
            Type::Number => Form::Number,
            Type::Bool => Form::Bool,
            Type::Dynamic => Form::Any,
            Type::List(ty) => Form::List(element(ty)),
            Type::Set(ty) => Form::Set(element(ty)),
            Type::Map(ty) => Form::Map(element(ty)),
            Type::Tuple(types) => Form::Tuple(types.iter().map(|ty| *element(ty)).collect()),
            Type::Object(types) => {
                let field = |(name, ty): (&String, &Type)| {
                    (name.clone(), Field::optional(Shape::Typed(ty.clone())))
                };
                let block = Block { fields: types.iter().map(field).collect(), ..Block::default() };
                Form::Object(self.block(&block, &format!("{path}."), in_spec))
            }
        }
    }
}
