//! Resolving a field that has no value yet, or whose policy says always to.

use std::collections::HashSet;

use jetbridge_model::{FieldError, Form, manifest};
use serde_json::Value as Json;

use super::field::{ReferenceField, ValueSource};
use crate::{
    halt::Halt,
    record::{Source, text},
    world::{Cluster, Found},
};

/// A value of a field, with the target that it is from.
pub struct Bond {
    pub target: Found,
    pub value: Json,
    pub source: Source,
    /// It is known that the author wrote the value.
    pub is_authored: bool,
}

impl Bond {
    pub fn resolved(target: Found, value: Json) -> Self {
        Self { target, value, source: Source::Resolved, is_authored: false }
    }
}

impl ReferenceField<'_> {
    /// The field's value, its reference and its targets, or `None` to leave the field as it is.
    pub async fn look_up(
        &self,
        cluster: &mut impl Cluster,
    ) -> Result<Option<(Json, Json, Vec<Bond>)>, Halt> {
        let (source, mut bonds) = (self.source(), Vec::new());
        match &source {
            ValueSource::Settled => {}
            ValueSource::Selector(selector) => {
                bonds =
                    self.select(selector, cluster.find_targets(self.labelled(selector)).await?)?
            }
            ValueSource::Pointers(pointers) => {
                for pointer in pointers {
                    let target = cluster.find_targets(self.named(pointer)).await?.pop();
                    bonds.extend(self.point(pointer, target)?);
                }
            }
        }
        if bonds.is_empty() {
            return Ok(None);
        }
        let shaped = |mut all: Vec<Json>| match self.holder.property.form.is_array() {
            true => Json::Array(all),
            false => all.swap_remove(0),
        };
        let pointers = match source {
            ValueSource::Selector(_) => {
                shaped(bonds.iter().map(|bond| self.pointer_to(bond.target.resource())).collect())
            }
            // An optional reference that found nothing stays in the spec.
            _ => self.given().clone(),
        };
        let value = shaped(bonds.iter().map(|bond| bond.value.clone()).collect());
        Ok(Some((self.without_repeats(value), pointers, bonds)))
    }

    /// The API server refuses a set that has one value twice.
    pub fn without_repeats(&self, mut value: Json) -> Json {
        if let (Form::Set(_), Json::Array(all)) = (&self.holder.property.form, &mut value) {
            let (mut seen, unknown) = (HashSet::new(), manifest::unknown());
            all.retain(|one| *one == unknown || seen.insert(text(one)));
        }
        value
    }

    fn point(&self, pointer: &Json, target: Option<Found>) -> Result<Option<Bond>, FieldError> {
        let bond = match target {
            Some(target) => self.bond_with(target),
            None => Err(format!(
                "waiting for {} {}, which does not exist",
                self.reference.to.kind,
                pointer["name"].as_str().unwrap_or_default()
            )),
        };
        self.unless_optional(bond, pointer, &self.reference.ref_field)
    }

    fn select(&self, selector: &Json, mut targets: Vec<Found>) -> Result<Vec<Bond>, FieldError> {
        let field = &self.reference.selector_field;
        targets.retain(|target| self.selects(target.resource()));
        targets.sort_by(|a, b| a.resource().name().cmp(b.resource().name()));
        if !self.holder.property.form.is_array() {
            targets.truncate(1);
        }
        if targets.is_empty() {
            let siblings = match selector["matchControllerRef"] == true {
                true => " and has the same controller",
                false => "",
            };
            let problem =
                format!("waiting for a {} that matches{siblings}", self.reference.to.kind);
            self.unless_optional(Err(problem), selector, field)?;
        }
        let mut bonds = Vec::new();
        for target in targets {
            bonds.extend(self.unless_optional(self.bond_with(target), selector, field)?);
        }
        bonds.sort_by_cached_key(|bond| bond.value.to_string());
        bonds.dedup_by(|a, b| a.value == b.value && a.value != manifest::unknown());
        Ok(bonds)
    }

    fn bond_with(&self, target: Found) -> Result<Bond, String> {
        let value = match (self.value_in(target.resource()), &target) {
            (Err(_), Found::Planned(_)) => manifest::unknown(),
            (value, _) => value?,
        };
        Ok(Bond::resolved(target, value))
    }

    fn unless_optional(
        &self,
        bond: Result<Bond, String>,
        pointer: &Json,
        field: &str,
    ) -> Result<Option<Bond>, FieldError> {
        match bond {
            Err(problem) if pointer["policy"]["resolution"] != "Optional" => {
                Err(FieldError::new(self.spell(field), problem))
            }
            bond => Ok(bond.ok()),
        }
    }
}
