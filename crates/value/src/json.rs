//! Terraform's JSON encoding, which stored state uses. It has no unknowns and no infinities.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::{MAX_DEPTH, Step, Type, Value, ValueError};

pub fn encode(value: &Value, ty: &Type) -> Result<String, ValueError> {
    let mut out = String::new();
    write(&mut out, value, ty)?;
    Ok(out)
}

/// Attributes that `text` leaves out are null. Attributes that `ty` lacks are an error.
pub fn decode(text: &str, ty: &Type) -> Result<Value, ValueError> {
    read(serde_json::from_str(text).map_err(|_| ValueError::new("not valid JSON"))?, ty, 0)
}

fn write(out: &mut String, value: &Value, ty: &Type) -> Result<(), ValueError> {
    match (value, ty) {
        (Value::Null, _) => out.push_str("null"),
        (Value::Unknown(_), _) => return Err(ValueError::new("JSON cannot hold an unknown value")),
        (Value::Bool(flag), Type::Bool) => out.push_str(&flag.to_string()),
        (Value::Number(number), Type::Number) if number.is_finite() => {
            out.push_str(&number.to_string())
        }
        (Value::Number(_), Type::Number) => {
            return Err(ValueError::new("JSON cannot hold an infinity"));
        }
        (Value::String(text), Type::String) => write_string(out, text),
        (Value::List(items), Type::List(ty)) | (Value::Set(items), Type::Set(ty)) => {
            write_members(
                out,
                "[]",
                items.iter().enumerate().map(|(i, item)| (i.into(), item, &**ty)),
            )?;
        }
        (Value::List(items), Type::Tuple(types)) if items.len() == types.len() => {
            write_members(
                out,
                "[]",
                items.iter().zip(types).enumerate().map(|(i, (v, ty))| (i.into(), v, ty)),
            )?;
        }
        (Value::Map(entries), Type::Map(ty)) => {
            write_members(
                out,
                "{}",
                entries.iter().map(|(key, entry)| (key.into(), entry, &**ty)),
            )?;
        }
        (Value::Map(_), Type::Object(types)) => {
            write_members(
                out,
                "{}",
                types.iter().map(|(name, ty)| (name.into(), value.get(name), ty)),
            )?;
        }
        (Value::Dynamic(typed), Type::Dynamic) => {
            out.push_str(&format!(r#"{{"type":{},"value":"#, typed.0.notation()));
            write(out, &typed.1, &typed.0)?;
            out.push('}');
        }
        _ => return Err(ty.mismatch()),
    }
    Ok(())
}

fn write_string(out: &mut String, text: &str) {
    out.push_str(&serde_json::Value::from(text).to_string());
}

fn write_members<'a>(
    out: &mut String,
    brackets: &str,
    members: impl Iterator<Item = (Step, &'a Value, &'a Type)>,
) -> Result<(), ValueError> {
    out.push_str(&brackets[..1]);
    for (at, (step, value, ty)) in members.enumerate() {
        if at > 0 {
            out.push(',');
        }
        if let Step::Name(name) = &step {
            write_string(out, name);
            out.push(':');
        }
        write(out, value, ty).map_err(|error| error.under(step))?;
    }
    out.push_str(&brackets[1..]);
    Ok(())
}

// Works on raw text because serde_json's own numbers are floats.
fn read(raw: &RawValue, ty: &Type, depth: usize) -> Result<Value, ValueError> {
    if depth > MAX_DEPTH {
        return Err(ValueError::too_deep());
    }
    if raw.get() == "null" {
        return Ok(Value::Null);
    }
    let member = |step: Step, raw: &RawValue, ty: &Type| {
        read(raw, ty, depth + 1).map_err(|error| error.under(step))
    };
    let list = |element: &Type| -> Result<Vec<Value>, ValueError> {
        let items: Vec<&RawValue> = parse(raw, ty)?;
        items.into_iter().enumerate().map(|(i, item)| member(i.into(), item, element)).collect()
    };
    Ok(match ty {
        Type::String => Value::String(parse(raw, ty)?),
        Type::Bool => Value::Bool(parse(raw, ty)?),
        Type::Number => Value::Number(raw.get().parse()?),
        Type::List(element) => Value::List(list(element)?),
        Type::Set(element) => Value::set(list(element)?),
        Type::Tuple(types) => {
            let items: Vec<&RawValue> = parse(raw, ty)?;
            if items.len() != types.len() {
                return Err(ty.mismatch());
            }
            let items = items.into_iter().zip(types).enumerate();
            Value::List(
                items
                    .map(|(i, (item, ty))| member(i.into(), item, ty))
                    .collect::<Result<_, _>>()?,
            )
        }
        Type::Map(element) => {
            let entries: BTreeMap<String, &RawValue> = parse(raw, ty)?;
            let entry = |(key, raw): (&String, &&RawValue)| {
                Ok((key.clone(), member(key.into(), raw, element)?))
            };
            Value::Map(entries.iter().map(entry).collect::<Result<_, ValueError>>()?)
        }
        Type::Object(types) => {
            let mut entries: BTreeMap<String, &RawValue> = parse(raw, ty)?;
            let mut attributes = BTreeMap::new();
            for (name, ty) in types {
                let value = entries
                    .remove(name)
                    .map_or(Ok(Value::Null), |raw| member(name.into(), raw, ty))?;
                attributes.insert(name.clone(), value);
            }
            if let Some(name) = entries.keys().next() {
                return Err(ValueError::new("no such attribute").under(name));
            }
            Value::Map(attributes)
        }
        Type::Dynamic => {
            #[derive(Deserialize)]
            struct Typed<'a> {
                r#type: Type,
                #[serde(borrow)]
                value: &'a RawValue,
            }
            let typed: Typed = parse(raw, ty)?;
            let value = read(typed.value, &typed.r#type, depth + 1)?;
            Value::Dynamic(Box::new((typed.r#type, value)))
        }
    })
}

// serde's own message would quote the value.
fn parse<'a, T: Deserialize<'a>>(raw: &'a RawValue, ty: &Type) -> Result<T, ValueError> {
    serde_json::from_str(raw.get()).map_err(|_| ty.mismatch())
}
