use std::collections::BTreeMap;

use rmp::{Marker, decode as read};

use super::*;
use crate::{MAX_DEPTH, Number, Refinements, Type, Value, ValueError};

pub fn decode(bytes: &[u8], ty: &Type) -> Result<Value, ValueError> {
    let mut reader = Reader(bytes);
    let value = reader.value(ty, 0)?;
    if reader.0.is_empty() { Ok(value) } else { Err(ValueError::new("bytes follow the value")) }
}

/// Never allocates by a declared length, which could be far beyond the bytes at hand.
struct Reader<'a>(&'a [u8]);

fn truncated() -> ValueError {
    ValueError::new("the data ends too early")
}

impl<'a> Reader<'a> {
    fn peek(&self) -> Result<Marker, ValueError> {
        self.0.first().map(|byte| Marker::from_u8(*byte)).ok_or_else(truncated)
    }

    fn take(&mut self, count: u32) -> Result<&'a [u8], ValueError> {
        self.0.split_off(..count as usize).ok_or_else(truncated)
    }

    fn value(&mut self, ty: &Type, depth: usize) -> Result<Value, ValueError> {
        use Marker::{Ext8, Ext16, Ext32, FixExt1, FixExt2, FixExt4, FixExt8, FixExt16};
        if depth > MAX_DEPTH {
            return Err(ValueError::too_deep());
        }
        match self.peek()? {
            Marker::Null => return self.take(1).map(|_| Value::Null),
            FixExt1 | FixExt2 | FixExt4 | FixExt8 | FixExt16 | Ext8 | Ext16 | Ext32 => {
                return self.unknown();
            }
            _ => {}
        }
        Ok(match ty {
            Type::String => Value::String(self.string()?),
            Type::Number => Value::Number(self.number()?),
            Type::Bool => Value::Bool(self.flag()?),
            Type::List(element) => Value::List(self.array(ty, depth, |_| Some(element))?),
            Type::Set(element) => Value::set(self.array(ty, depth, |_| Some(element))?),
            Type::Tuple(types) => match self.array(ty, depth, |i| types.get(i))? {
                items if items.len() == types.len() => Value::List(items),
                _ => return Err(ty.mismatch()),
            },
            Type::Map(element) => Value::Map(self.map(ty, depth, |_| Some(element))?),
            Type::Object(types) => {
                let attributes = self.map(ty, depth, |name| types.get(name))?;
                match types.keys().find(|name| !attributes.contains_key(*name)) {
                    Some(name) => {
                        return Err(ValueError::new("the attribute is missing").under(name));
                    }
                    None => Value::Map(attributes),
                }
            }
            Type::Dynamic => {
                if read::read_array_len(&mut self.0).ok() != Some(2) {
                    return Err(ty.mismatch());
                }
                let actual = Type::parse(self.bytes()?)?;
                let value = self.value(&actual, depth + 1)?;
                Value::Dynamic(Box::new((actual, value)))
            }
        })
    }

    fn array<'t>(
        &mut self,
        ty: &Type,
        depth: usize,
        type_at: impl Fn(usize) -> Option<&'t Type>,
    ) -> Result<Vec<Value>, ValueError> {
        let count = read::read_array_len(&mut self.0).map_err(|_| ty.mismatch())?;
        let mut items = Vec::new();
        for i in 0..count as usize {
            let element = type_at(i).ok_or_else(|| ty.mismatch())?;
            items.push(self.value(element, depth + 1).map_err(|error| error.under(i))?);
        }
        Ok(items)
    }

    fn map<'t>(
        &mut self,
        ty: &Type,
        depth: usize,
        type_of: impl Fn(&str) -> Option<&'t Type>,
    ) -> Result<BTreeMap<String, Value>, ValueError> {
        let mut entries = BTreeMap::new();
        for _ in 0..read::read_map_len(&mut self.0).map_err(|_| ty.mismatch())? {
            let key = self.string()?;
            let element =
                type_of(&key).ok_or_else(|| ValueError::new("no such attribute").under(&key))?;
            let value = self.value(element, depth + 1).map_err(|error| error.under(&key))?;
            entries.insert(key, value);
        }
        Ok(entries)
    }

    fn bytes(&mut self) -> Result<&'a [u8], ValueError> {
        let count = match self.peek()? {
            Marker::Bin8 | Marker::Bin16 | Marker::Bin32 => read::read_bin_len(&mut self.0),
            _ => read::read_str_len(&mut self.0),
        };
        self.take(count.map_err(|_| Type::String.mismatch())?)
    }

    // Go strings need not be UTF-8. Refusing one would lose the whole result of an apply.
    fn string(&mut self) -> Result<String, ValueError> {
        Ok(String::from_utf8_lossy(self.bytes()?).into_owned())
    }

    fn flag(&mut self) -> Result<bool, ValueError> {
        read::read_bool(&mut self.0).map_err(|_| Type::Bool.mismatch())
    }

    fn count(&mut self) -> Result<u64, ValueError> {
        read::read_int(&mut self.0).map_err(|_| Type::Number.mismatch())
    }

    fn number(&mut self) -> Result<Number, ValueError> {
        match self.peek()? {
            Marker::F32 => {
                Number::from_f64(read::read_f32(&mut self.0).map_err(|_| truncated())?.into())
            }
            Marker::F64 => Number::from_f64(read::read_f64(&mut self.0).map_err(|_| truncated())?),
            Marker::FixStr(_) | Marker::Str8 | Marker::Str16 | Marker::Str32 => {
                self.string()?.parse()
            }
            Marker::U64 => self.count().map(Number::from),
            _ => read::read_int::<i64, _>(&mut self.0)
                .map(Number::from)
                .map_err(|_| Type::Number.mismatch()),
        }
    }

    fn unknown(&mut self) -> Result<Value, ValueError> {
        let extension = read::read_ext_meta(&mut self.0).map_err(|_| truncated())?;
        let mut payload = Reader(self.take(extension.size)?);
        match extension.typeid {
            REFINED_UNKNOWN => Ok(Value::Unknown(Box::new(payload.refinements()?))),
            _ => Ok(Value::unknown()),
        }
    }

    fn refinements(&mut self) -> Result<Refinements, ValueError> {
        let mut refined = Refinements::default();
        for _ in 0..read::read_map_len(&mut self.0).map_err(|_| truncated())? {
            match self.count()? {
                NULLNESS => refined.null = Some(self.flag()?),
                PREFIX => refined.prefix = Some(self.string()?),
                LOWER_BOUND => refined.lower = Some(self.bound()?),
                UPPER_BOUND => refined.upper = Some(self.bound()?),
                MIN_LENGTH => refined.min_length = Some(self.count()?),
                MAX_LENGTH => refined.max_length = Some(self.count()?),
                // A newer refinement. Dropping it and the rest only makes the value less refined.
                _ => break,
            }
        }
        Ok(refined)
    }

    fn bound(&mut self) -> Result<(Number, bool), ValueError> {
        match read::read_array_len(&mut self.0) {
            Ok(2) => Ok((self.number()?, self.flag()?)),
            _ => Err(ValueError::new("expected a bound and whether it is inclusive")),
        }
    }
}
