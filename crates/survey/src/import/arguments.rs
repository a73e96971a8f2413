//! The arguments that describe an object whole, less those that say nothing. The plugin is the judge.

use jetbridge_lifecycle::{field_at, with_foreign_tags};
use jetbridge_model::{ImportRules, Kind, TagPolicy};
use jetbridge_value::{Field, Instance, Path, Value, diff};

use super::{backend::Connection, found::region_argument};

/// Each round drops or restores at least one argument, and most objects need two.
const MAX_ROUNDS: usize = 20;

struct Draft<'a> {
    connection: &'a Connection<'a>,
    kind: &'a Kind,
    object: &'a Instance,
    config: Value,
}

/// The result includes secret arguments.
pub async fn describing(
    connection: &Connection<'_>,
    rules: &ImportRules,
    kind: &Kind,
    object: &Instance,
) -> Value {
    let says_nothing = |field: &Field, value: &Value| {
        let is_bare = |object: &Value| object.entries().all(|(_, value)| value.is_null());
        let is_blank_block =
            field.nested().is_some() && is_bare(value) && value.elements().iter().all(is_bare);
        !field.is_argument()
            || !field.required && (value.is_zero() || is_blank_block || field.deprecated)
    };
    let mut config = kind.block().rebuild(&object.state, &|field, value| {
        if says_nothing(field, &value) { Value::Null } else { value }
    });
    for name in kind.block().fields.keys().filter(|name| !is_authored(kind, name)) {
        config.insert(name, Value::Null);
    }
    // Some schemas offer an output that identifies the object as an argument.
    for name in &rules.unique_fields {
        if kind.block().fields.get(name).is_some_and(|field| field.computed) {
            config.insert(name, Value::Null);
        }
    }
    let mut draft = Draft { connection, kind, object, config };
    draft.drop_defaults().await;
    draft.drop_conflicts().await;
    let valid = draft.config.clone();
    draft.restore_what_matters().await;
    if draft.config != valid {
        draft.drop_conflicts().await;
    }
    with_spec_tags(kind, connection.tags(), &draft.config)
}

/// Keeps the tags that only a spec would keep. One that differs from its default is among them.
fn with_spec_tags(kind: &Kind, policy: &TagPolicy, config: &Value) -> Value {
    let mut policy = policy.clone();
    let paths = kind.tag_path().into_iter();
    let held = kind.tag_path().map_or(&Value::Null, |path| config.at(&path));
    policy.defaults.retain(|key, value| held.get(key).as_str() == Some(value));
    let mut config = with_foreign_tags(kind, &policy, config);
    for path in paths.chain(kind.rules.lifecycle.tags.as_deref().map(Path::of)) {
        if config.at(&path).is_empty() {
            config.replace_at(&path, Value::Null);
        }
    }
    config
}

/// Unlike `0` and `false`, these never differ from an absent value.
fn is_blank(value: &Value) -> bool {
    value.is_empty() || value.as_str() == Some("")
}

/// Whether the spec or the external name sets the argument.
fn is_authored(kind: &Kind, name: &str) -> bool {
    kind.layout.property(name).is_some_and(|property| property.in_spec)
        || kind.name_path().is_some_and(|path| path.root() == Some(name))
}

impl Draft<'_> {
    fn may_go(&self, path: &Path, field: &Field) -> bool {
        let locates = |root: &str| {
            self.kind.rules.fields.identifiers.contains(root)
                || region_argument(self.kind) == Some(root)
        };
        !field.required
            && !path.root().is_some_and(locates)
            && self.kind.name_path().is_none_or(|name| !name.starts_with(path))
    }

    /// A default is what a create would fill in for an argument that is left out.
    async fn drop_defaults(&mut self) {
        let mut optional = Vec::new();
        self.kind.block().walk(&self.config, &mut |path, field, value| {
            if field.nested().is_none() && !value.is_null() && self.may_go(path, field) {
                optional.push(path.clone());
            }
            // Elements of a set have no position to compare by.
            !matches!(value, Value::Set(elements) if elements.len() > 1)
        });
        let mut bare = self.config.clone();
        for path in &optional {
            bare.replace_at(path, Value::Null);
        }
        let Some(filled) = self.connection.plan(self.kind, &Instance::default(), &bare).await
        else {
            return;
        };
        for path in &optional {
            if filled.at(path) == self.config.at(path) {
                self.config.replace_at(path, Value::Null);
            }
        }
    }

    /// A state holds both ways to say one thing, such as a zone's name and its ID, and a spec may not.
    async fn drop_conflicts(&mut self) {
        for _ in 0..MAX_ROUNDS {
            let problems = self.connection.validate(self.kind, &self.config).await;
            let fields =
                problems.iter().filter_map(|problem| field_at(self.kind.block(), &problem.path));
            let droppable = fields.filter(|(path, field)| {
                self.may_go(path, field) && !self.config.at(path).is_null()
            });
            let Some((path, _)) = droppable.max_by_key(|(path, field)| {
                (field.is_secret(), field.computed, path.to_string().len(), path.clone())
            }) else {
                return;
            };
            self.config.replace_at(&path, Value::Null);
        }
    }

    /// Puts back each argument whose absence would change the object, such as a `false` where the default is `true`.
    async fn restore_what_matters(&mut self) {
        let (block, state) = (self.kind.block(), &self.object.state);
        let whole = block.rebuild(state, &|field, value| {
            if field.is_argument() && (field.required || !is_blank(&value)) {
                value
            } else {
                Value::Null
            }
        });
        for _ in 0..MAX_ROUNDS {
            let Some(planned) = self.connection.plan(self.kind, self.object, &self.config).await
            else {
                return;
            };
            let before = self.config.clone();
            for change in diff(block, state, &planned) {
                let Some((path, field)) = field_at(block, &change.path) else { continue };
                let would_change = !(change.before.is_null()
                    || is_blank(&change.before) && is_blank(&change.after)
                    || matches!(change.after, Value::Unknown(_)));
                if would_change
                    && field.is_argument()
                    && path.root().is_some_and(|root| is_authored(self.kind, root))
                {
                    let value = if whole.at(&path).is_null() && field.nested().is_none() {
                        state.at(&path)
                    } else {
                        whole.at(&path)
                    };
                    self.config.replace_at(&path, value.clone());
                }
            }
            if self.config == before {
                return;
            }
        }
    }
}
