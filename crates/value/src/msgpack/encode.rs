use rmp::encode::{self as write, ByteBuf, ValueWriteError};

use super::*;
use crate::{Number, Refinements, Type, Value, ValueError};

impl From<ValueWriteError<std::convert::Infallible>> for ValueError {
    fn from(_: ValueWriteError<std::convert::Infallible>) -> Self {
        ValueError::new("cannot write to memory")
    }
}

/// Objects get exactly the attributes of their type: missing ones are sent as null.
pub fn encode(value: &Value, ty: &Type) -> Result<Vec<u8>, ValueError> {
    let mut out = ByteBuf::new();
    write_value(&mut out, value, ty)?;
    Ok(out.into_vec())
}

fn write_value(out: &mut ByteBuf, value: &Value, ty: &Type) -> Result<(), ValueError> {
    match (value, ty) {
        (Value::Null, _) => {
            let Ok(()) = write::write_nil(out);
        }
        (Value::Unknown(refinements), _) => write_unknown(out, refinements)?,
        (Value::Bool(flag), Type::Bool) => {
            let Ok(()) = write::write_bool(out, *flag);
        }
        (Value::Number(number), Type::Number) => write_number(out, number)?,
        (Value::String(text), Type::String) => write::write_str(out, text)?,
        (Value::List(items), Type::List(ty)) | (Value::Set(items), Type::Set(ty)) => {
            write_array(out, items.iter().map(|item| (item, &**ty)))?;
        }
        (Value::List(items), Type::Tuple(types)) if items.len() == types.len() => {
            write_array(out, items.iter().zip(types))?;
        }
        (Value::Map(entries), Type::Map(ty)) => {
            write_map(out, entries.iter().map(|(k, v)| (k, v, &**ty)))?
        }
        (Value::Map(entries), Type::Object(types)) => {
            if let Some(name) = entries.keys().find(|name| !types.contains_key(*name)) {
                return Err(ValueError::new("no such attribute").under(name));
            }
            write_map(out, types.iter().map(|(name, ty)| (name, value.get(name), ty)))?;
        }
        (Value::Dynamic(typed), Type::Dynamic) => {
            write::write_array_len(out, 2)?;
            write::write_bin(out, typed.0.notation().as_bytes())?;
            write_value(out, &typed.1, &typed.0)?;
        }
        _ => return Err(ty.mismatch()),
    }
    Ok(())
}

fn length(count: usize) -> Result<u32, ValueError> {
    count.try_into().map_err(|_| ValueError::new("too many elements"))
}

fn write_array<'a>(
    out: &mut ByteBuf,
    items: impl ExactSizeIterator<Item = (&'a Value, &'a Type)>,
) -> Result<(), ValueError> {
    write::write_array_len(out, length(items.len())?)?;
    items
        .enumerate()
        .try_for_each(|(i, (item, ty))| write_value(out, item, ty).map_err(|error| error.under(i)))
}

fn write_map<'a>(
    out: &mut ByteBuf,
    mut entries: impl ExactSizeIterator<Item = (&'a String, &'a Value, &'a Type)>,
) -> Result<(), ValueError> {
    write::write_map_len(out, length(entries.len())?)?;
    entries.try_for_each(|(key, value, ty)| {
        write::write_str(out, key)?;
        write_value(out, value, ty).map_err(|error| error.under(key))
    })
}

// Fractions travel as decimal text, which is exact where a float is not.
fn write_number(out: &mut ByteBuf, number: &Number) -> Result<(), ValueError> {
    match number.as_i64() {
        Some(integer) => drop(write::write_sint(out, integer)?),
        None if number.is_finite() => write::write_str(out, &number.to_string())?,
        None => write::write_f64(out, number.to_f64())?,
    }
    Ok(())
}

fn write_unknown(out: &mut ByteBuf, refined: &Refinements) -> Result<(), ValueError> {
    let bound = |bound: &Option<(Number, bool)>| {
        let (limit, inclusive) = bound.clone()?;
        Some((
            Value::List(vec![Value::Number(limit), inclusive.into()]),
            Type::Tuple(vec![Type::Number, Type::Bool]),
        ))
    };
    let count = |count: Option<u64>| Some((Value::Number(count?.into()), Type::Number));
    let entries = [
        (NULLNESS, refined.null.map(|null| (null.into(), Type::Bool))),
        (PREFIX, refined.prefix.clone().map(|prefix| (prefix.into(), Type::String))),
        (LOWER_BOUND, bound(&refined.lower)),
        (UPPER_BOUND, bound(&refined.upper)),
        (MIN_LENGTH, count(refined.min_length)),
        (MAX_LENGTH, count(refined.max_length)),
    ];
    let entries: Vec<(u64, (Value, Type))> =
        entries.into_iter().filter_map(|(key, e)| Some((key, e?))).collect();
    let mut payload = ByteBuf::new();
    if entries.is_empty() {
        payload.as_mut_vec().push(0);
    } else {
        write::write_map_len(&mut payload, length(entries.len())?)?;
    }
    for (key, (value, ty)) in &entries {
        write::write_uint(&mut payload, *key)?;
        write_value(&mut payload, value, ty)?;
    }
    let extension = if entries.is_empty() { PLAIN_UNKNOWN } else { REFINED_UNKNOWN };
    write::write_ext_meta(out, length(payload.as_slice().len())?, extension)?;
    out.as_mut_vec().extend(payload.as_slice());
    Ok(())
}
