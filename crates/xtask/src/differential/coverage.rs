//! Accounting for every top-level argument in a kind's schema.

use anyhow::{Result, ensure};
use jetbridge_value::{Field, Nesting, Type, Value};

use super::{
    cases::KindCases,
    cloud::forced,
    scene::{Stage, import_id},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Coverage<'a> {
    Varied,
    /// The plugin's plan for another value says so.
    Replaces,
    /// It is the external name, or belongs to another kind.
    NotInManifest,
    LeftOut(&'a str),
    Unaccounted,
}

pub async fn of_kind<'a>(
    stage: &Stage<'_>,
    number: usize,
    type_name: &str,
    cases: &'a KindCases,
) -> Result<Vec<(String, Coverage<'a>)>> {
    let scene = stage.scene(format!("probe-{number:04}"), type_name, &[&cases.base]).await?;
    let (cloud, kind, base) = (stage.cloud, &scene.kind, scene.config(&cases.base)?);
    for name in cases.left_out.values().flatten() {
        let is_sound = kind.block().fields.contains_key(name) && !cases.varies(name);
        ensure!(is_sound, "{name} is listed as left out, but is varied or is no argument");
    }
    let made = cloud.create(kind, &base).await?;
    let object = cloud.read(kind, &import_id(cases, &made.state)?).await?;
    let mut all = Vec::new();
    for (name, field) in &kind.block().fields {
        if !field.is_argument() || ["id", "tags_all", "timeouts"].contains(&name.as_str()) {
            continue;
        }
        let replaces = async || {
            let mut config = base.clone();
            config.insert(name, another(field, object.state.get(name)));
            let planned = cloud.plan(kind, &object, &config).await;
            planned.is_ok_and(|plan| forced(&object, &plan).any(|path| path.root() == Some(name)))
        };
        let reason = cases.left_out.iter().find(|(_, names)| names.contains(name));
        let coverage = match reason {
            _ if cases.varies(name) => Coverage::Varied,
            Some((reason, _)) => Coverage::LeftOut(reason),
            None if replaces().await => Coverage::Replaces,
            None if kind.rules.fields.omitted.contains(name) => Coverage::NotInManifest,
            None => Coverage::Unaccounted,
        };
        all.push((name.clone(), coverage));
    }
    Ok(all)
}

/// A value that differs from `now`. It need not be valid, since a plan does not validate.
fn another(field: &Field, now: &Value) -> Value {
    let Some(nested) = field.nested() else { return another_of(&field.implied_type(), now) };
    let inner = now.elements().first().unwrap_or(now);
    let arguments = nested.block.fields.iter().filter(|(_, field)| field.is_argument());
    let object = Value::object(
        arguments.map(|(name, field)| (name.as_str(), another(field, inner.get(name)))),
    );
    match nested.nesting {
        Nesting::Single | Nesting::Group => object,
        Nesting::List => Value::List(vec![object]),
        Nesting::Set => Value::set([object]),
        Nesting::Map => Value::object([("other", object)]),
    }
}

fn another_of(ty: &Type, now: &Value) -> Value {
    let element = |ty| another_of(ty, &Value::Null);
    match ty {
        Type::Bool => now.is_zero().into(),
        Type::Number => (if *now == 7.into() { 8 } else { 7 }).into(),
        Type::List(ty) => Value::List(vec![element(ty)]),
        Type::Set(ty) => Value::set([element(ty)]),
        Type::Map(ty) => Value::object([("other", element(ty))]),
        Type::Object(types) => {
            Value::object(types.iter().map(|(name, ty)| (name.as_str(), element(ty))))
        }
        _ => "other".into(),
    }
}
