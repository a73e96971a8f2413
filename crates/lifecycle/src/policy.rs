//! What a resource's `managementPolicies` and `deletionPolicy` allow.

use serde_json::Value as Json;

use crate::resource::Resource;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Policies {
    pub create: bool,
    pub update: bool,
    pub delete: bool,
    pub late_initialize: bool,
}

impl Policies {
    /// `None` for the empty list, which pauses the resource.
    pub fn of(resource: &Resource, enabled: bool) -> Result<Option<Self>, String> {
        let spec = resource.spec();
        let mut given: Vec<&str> = match spec["managementPolicies"].as_array() {
            Some(given) => given.iter().filter_map(Json::as_str).collect(),
            None => vec!["*"],
        };
        given.sort_unstable();
        given.dedup();
        let has = |policy: &str| given.contains(&policy);
        let listed = Self {
            create: has("Create"),
            update: has("Update"),
            delete: has("Delete"),
            late_initialize: has("LateInitialize"),
        };
        let all = Self {
            create: true,
            update: true,
            delete: spec["deletionPolicy"] != "Orphan",
            late_initialize: true,
        };
        // Without Create, Crossplane accepts Delete only beside Observe alone.
        let supported =
            has("Observe") && !has("*") && (listed.create || !listed.delete || given.len() == 2);
        match given[..] {
            ["*"] => Ok(Some(all)),
            [] => Ok((!enabled).then_some(all)),
            _ if !enabled => Err("spec.managementPolicies: only [\"*\"] works while --enable-management-policies is false".into()),
            _ if supported => Ok(Some(listed)),
            _ => Err(format!(
                "spec.managementPolicies: {given:?} is not supported; use \"*\" alone, or a list with Observe \
                 (without Create, Delete goes with Observe only)"
            )),
        }
    }

    pub fn writes(self) -> bool {
        self.create || self.update
    }

    /// Whether it does more than observe.
    pub fn manages(self) -> bool {
        self.writes() || self.delete
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn of(spec: Json) -> Result<Option<Policies>, String> {
        Policies::of(&json!({"spec": spec}).into(), true)
    }

    #[test]
    fn exactly_crossplanes_fifteen_sets_are_valid() {
        let names = ["*", "Observe", "Create", "Update", "Delete", "LateInitialize"];
        let subset = |bits: usize| {
            names.iter().enumerate().filter(move |(i, _)| bits >> i & 1 == 1).map(|(_, name)| *name)
        };
        let valid = (0..64).filter(|bits| {
            of(json!({"managementPolicies": subset(*bits).collect::<Vec<_>>()})).is_ok()
        });
        let mut valid: Vec<String> =
            valid.map(|bits| subset(bits).map(|name| &name[..1]).collect()).collect();
        valid.sort();
        assert_eq!(
            valid,
            [
                "", "*", "O", "OC", "OCD", "OCDL", "OCL", "OCU", "OCUD", "OCUDL", "OCUL", "OD",
                "OL", "OU", "OUL"
            ]
        );
    }

    #[test]
    fn an_explicit_delete_outranks_the_orphan_policy() {
        let deletes = |policies: Json| {
            of(json!({"managementPolicies": policies, "deletionPolicy": "Orphan"}))
                .unwrap()
                .unwrap()
                .delete
        };
        assert!(!deletes(json!(["*"])));
        assert!(deletes(json!(["Observe", "Delete"])));
    }
}
