use std::collections::BTreeSet;

use crate::{Block, Field, Nesting, Path, Value};

/// One place where two states differ.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Change {
    pub path: Path,
    pub before: Value,
    pub after: Value,
    /// The values are, or contain, secrets.
    pub sensitive: bool,
}

/// Lists the differences between two objects of `block`, in path order.
///
/// A set is one path, since its elements have no address. So is a secret, whose keys may be secret too.
pub fn diff(block: &Block, before: &Value, after: &Value) -> Vec<Change> {
    let mut changes = Changes(Vec::new());
    changes.object(block, &Path::default(), before, after);
    changes.0
}

struct Changes(Vec<Change>);

impl Changes {
    fn object(&mut self, block: &Block, at: &Path, before: &Value, after: &Value) {
        for (name, field) in &block.fields {
            if before.get(name) != after.get(name) {
                self.field(field, at.join(name), before.get(name), after.get(name));
            }
        }
    }

    fn field(&mut self, field: &Field, at: Path, before: &Value, after: &Value) {
        if field.is_secret() {
            return self.push(at, before, after, true);
        }
        let Some(nested) = field.nested() else { return self.plain(at, before, after) };
        let pairs = match nested.nesting {
            Nesting::Single | Nesting::Group => vec![(at.clone(), before, after)],
            _ => children(&at, before, after).unwrap_or_default(),
        };
        if pairs.is_empty() {
            return self.push(at, before, after, nested.block.holds_secrets());
        }
        for (path, before, after) in pairs {
            match (before, after) {
                (Value::Map(_), Value::Map(_)) => self.object(&nested.block, &path, before, after),
                _ => self.push(path, before, after, nested.block.holds_secrets()),
            }
        }
    }

    fn plain(&mut self, at: Path, before: &Value, after: &Value) {
        match children(&at, before.concrete(), after.concrete()) {
            Some(pairs) if !pairs.is_empty() => {
                pairs.into_iter().for_each(|(at, b, a)| self.plain(at, b, a))
            }
            _ => self.push(at, before, after, false),
        }
    }

    fn push(&mut self, path: Path, before: &Value, after: &Value, sensitive: bool) {
        self.0.push(Change { path, before: before.clone(), after: after.clone(), sensitive });
    }
}

/// The differing members of two lists or two maps.
fn children<'a>(
    at: &Path,
    before: &'a Value,
    after: &'a Value,
) -> Option<Vec<(Path, &'a Value, &'a Value)>> {
    let mut pairs: Vec<(Path, &Value, &Value)> = match (before, after) {
        (Value::Map(old), Value::Map(new)) => {
            let keys: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
            keys.into_iter().map(|key| (at.join(key), before.get(key), after.get(key))).collect()
        }
        (Value::List(old), Value::List(new)) => (0..old.len().max(new.len()))
            .map(|i| {
                (at.join(i), old.get(i).unwrap_or(&Value::Null), new.get(i).unwrap_or(&Value::Null))
            })
            .collect(),
        _ => return None,
    };
    pairs.retain(|(_, before, after)| before != after);
    Some(pairs)
}
