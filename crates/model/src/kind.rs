use jetbridge_value::{Block, Path, ResourceSchema, Shape, Type, Value};
use sha2::{Digest, Sha256};

use crate::{EXTERNAL_NAME, Extra, Facts, Form, Object, Rules, Template, timeouts};

/// One Terraform resource type as a Kubernetes kind.
#[derive(Debug)]
pub struct Kind {
    pub type_name: String,
    pub schema: ResourceSchema,
    pub rules: Rules,
    pub layout: Object,
    pub state_type: Type,
    /// Changes with the shape of the state, which plugins alter without raising the schema version.
    pub shape_digest: String,
}

impl Kind {
    pub fn new(type_name: &str, mut schema: ResourceSchema, mut rules: Rules) -> Self {
        for path in &rules.fields.secret {
            mark_sensitive(&mut schema.block, path);
        }
        rules.fields.omitted.extend(rules.external_name.argument.clone());
        let mut layout = Object::new(&schema.block, &rules.fields);
        let timed = timeouts::operations(&schema.block);
        layout.extras.extend((!timed.is_empty()).then_some(Extra::Timeouts(timed)));
        for path in &rules.fields.hidden {
            mark_sensitive(&mut schema.block, path);
        }
        let state_type = schema.block.implied_type();
        let shape_digest =
            hex::encode(&Sha256::digest(serde_json::to_vec(&state_type).unwrap_or_default())[..8]);
        Self { type_name: type_name.to_owned(), state_type, shape_digest, schema, rules, layout }
    }

    pub fn block(&self) -> &Block {
        &self.schema.block
    }

    /// Where the argument lies that the external name fills. In a list, that is the first element.
    pub fn name_path(&self) -> Option<Path> {
        self.path_to(self.rules.external_name.argument.as_ref()?)
    }

    /// Where the map lies that a ProviderConfig's tag policy holds for.
    pub fn tag_path(&self) -> Option<Path> {
        let rules = &self.rules.lifecycle;
        let field = rules.tag_field.as_ref().or(rules.tags.as_ref())?;
        self.path_to(field).filter(|_| self.layout.find(field).is_some_and(|tags| tags.in_spec))
    }

    fn path_to(&self, dotted: &str) -> Option<Path> {
        let (mut path, mut object) = (Path::default(), Some(&self.layout));
        for name in dotted.split('.') {
            let form = &object?.property(name)?.form;
            (path, object) = (path.join(name), form.object());
            if object.is_some() && !matches!(form, Form::Object(_)) {
                path = path.join(0);
            }
        }
        Some(path)
    }

    /// The arguments that list the objects beside `object`: those in its region and under its parents.
    /// `Err` names a required one that `object` cannot supply.
    pub fn list_arguments(&self, object: &Value) -> Option<Result<Value, &str>> {
        let region = self.rules.lifecycle.region.as_ref().map(|region| &region.argument);
        let fields = self.schema.list.as_ref()?.fields.iter();
        let wanted = fields.filter(|(name, field)| field.required || Some(*name) == region);
        let given = wanted.map(|(name, field)| match object.get(name) {
            Value::Null if field.required => Err(name.as_str()),
            value => Ok((name.clone(), value.clone())),
        });
        Some(given.collect::<Result<_, _>>().map(Value::Map))
    }

    /// A Terraform path as the manifest spells it.
    pub fn spell(&self, path: &Path) -> String {
        match path.root() {
            _ if self.name_path().is_some_and(|name| path.starts_with(&name)) => {
                "metadata.annotations[crossplane.io/external-name]".to_owned()
            }
            Some(root) if self.layout.property(root).is_some_and(|property| !property.in_spec) => {
                self.layout.spell("status.atProvider", path)
            }
            _ => self.layout.spell("spec.forProvider", path),
        }
    }

    /// Looks up template placeholders in an object, the provider's facts and the external name.
    pub fn placeholders<'a>(
        &'a self,
        object: &'a Value,
        facts: &'a Facts,
        external_name: Option<&'a str>,
    ) -> impl Fn(&str) -> Option<String> + 'a {
        move |placeholder| match placeholder.strip_prefix("provider.") {
            Some(fact) => {
                let field = self.rules.lifecycle.fact_fields.get(fact);
                let own = field.and_then(|field| object.get(field).as_str());
                own.map(str::to_owned).or_else(|| facts.get(fact).cloned())
            }
            None if placeholder == EXTERNAL_NAME => external_name.map(str::to_owned),
            None => object.at(&Path::parse(placeholder)).to_text(),
        }
    }

    /// The external name of the object that `state` describes. Never one made from a secret.
    pub fn external_name_of(&self, state: &Value, facts: &Facts) -> Option<String> {
        let rule = &self.rules.external_name;
        let state = self.block().without_secrets(state);
        let value_of = self.placeholders(&state, facts, None);
        if let Some(template) = &rule.from_state {
            return template.render(&value_of).ok();
        }
        let inverted = |template: &Option<Template>, text: String| {
            template
                .as_ref()
                .and_then(|template| template.extract(EXTERNAL_NAME, &text, &value_of))
                .unwrap_or(text)
        };
        let named = self.name_path().and_then(|path| state.at(&path).to_text());
        let name = match named.filter(|name| !name.is_empty()) {
            Some(name) => inverted(&rule.argument_value, name),
            None => inverted(&rule.id, state.get("id").to_text()?),
        };
        (!name.is_empty()).then_some(name)
    }
}

/// Inside a plain object type there is no flag to set, so the whole attribute takes it.
fn mark_sensitive(block: &mut Block, path: &str) {
    let (first, rest) = path.split_once('.').unwrap_or((path, ""));
    let Some(field) = block.fields.get_mut(first) else { return };
    match &mut field.shape {
        Shape::Attributes(nested) | Shape::Blocks(nested) if !rest.is_empty() => {
            mark_sensitive(&mut nested.block, rest)
        }
        _ => field.sensitive = true,
    }
}
