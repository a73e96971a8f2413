//! Handing timeouts to a plugin, for one call at a time.
//!
//! Plugins built on the framework read them from the `timeouts` of the plan or the state. Those
//! built on the older SDK read them from their private bytes, which only a plan with changes
//! renews. So no plan is told of timeouts, which keeps them out of every difference and leaves the
//! plugin's own defaults in the private bytes. Each read and apply has them laid into both places.

use std::time::Duration;

use jetbridge_model::{
    Kind,
    timeouts::{OPERATIONS, TIMEOUTS, duration},
};
use jetbridge_value::{Instance, Value};
use serde_json::{Map, Value as Json};

/// Where the SDK's private bytes hold the nanoseconds for each operation.
const SDK_KEY: &str = "e2bfb730-ecaa-11e6-8f88-34363bc7c4c0";
/// The plugin's own error says more than ours, so it gets time to arrive.
const GRACE: Duration = Duration::from_secs(5);

/// The timeouts of one call.
pub struct Timeouts<'a> {
    kind: &'a Kind,
    /// The resource's own, which its state keeps for the next read.
    own: &'a Value,
    in_force: Value,
}

impl<'a> Timeouts<'a> {
    /// `object` is a configuration or a state.
    pub fn of(kind: &'a Kind, object: &'a Value) -> Self {
        Self { kind, own: object.get(TIMEOUTS), in_force: kind.timeouts_in_force(object) }
    }

    fn time_for(&self, operation: &str) -> Option<Duration> {
        let is_listed = self.kind.timed_operations().contains(&operation);
        duration(self.in_force.get(if is_listed { operation } else { "default" }).as_str()?)
    }

    /// How long to wait for a read, since not every plugin ends one that hangs.
    pub fn read_limit(&self) -> Option<Duration> {
        self.time_for("read").map(|time| time + GRACE)
    }

    pub fn on_value(&self, object: &Value) -> Value {
        self.kind.with_timeouts(object.clone(), &self.in_force)
    }

    pub fn on(&self, instance: &Instance) -> Instance {
        let mut laid = Instance { state: self.on_value(&instance.state), ..instance.clone() };
        if let Some(mut private) = self.sdk_private(instance) {
            let mut times =
                private.get(SDK_KEY).and_then(Json::as_object).cloned().unwrap_or_default();
            for operation in OPERATIONS {
                let time = self.time_for(operation).and_then(|t| u64::try_from(t.as_nanos()).ok());
                times.extend(time.map(|nanoseconds| (operation.to_owned(), nanoseconds.into())));
            }
            private.insert(SDK_KEY.into(), times.into());
            laid.private = Json::Object(private).to_string().into_bytes();
        }
        laid
    }

    /// Takes out of an answer what [`Self::on`] laid into `sent`, so that a timeout can be withdrawn.
    pub fn off(&self, mut answer: Instance, sent: &Instance) -> Instance {
        answer.state = self.kind.with_timeouts(answer.state, self.own);
        if let Some(mut before) = self.sdk_private(sent)
            && let Ok(mut private) = serde_json::from_slice::<Map<_, _>>(&answer.private)
        {
            private.remove(SDK_KEY);
            private.extend(before.remove_entry(SDK_KEY));
            answer.private = Json::Object(private).to_string().into_bytes();
        }
        answer
    }

    /// The private bytes, if they are the SDK's and there is a timeout to put there. The framework
    /// would discard its own on meeting the SDK's key.
    fn sdk_private(&self, instance: &Instance) -> Option<Map<String, Json>> {
        if self.in_force.is_null() {
            return None;
        }
        let private: Map<_, _> = match &*instance.private {
            b"" | b"null" => Map::new(),
            bytes => serde_json::from_slice(bytes).ok()?,
        };
        // An object that was listed or built from its ID has none yet. The SDK declares every `id` so.
        let id = self.kind.block().fields.get("id");
        let looks_legacy = id.is_some_and(|id| id.optional && id.computed)
            && private.keys().all(|key| key == "schema_version");
        (private.contains_key(SDK_KEY) || looks_legacy).then_some(private)
    }
}

#[cfg(test)]
mod tests {
    use jetbridge_model::Rules;
    use serde_json::json;

    use super::*;

    fn kind(id_is_optional: bool) -> Kind {
        let text = json!({"shape": {"typed": "string"}, "optional": true});
        let block = json!({"fields": {"create": text, "delete": text, "default": text}});
        let fields = json!({
            "id": {"shape": {"typed": "string"}, "optional": id_is_optional, "computed": true},
            "timeouts": {"shape": {"blocks": {"nesting": "single", "block": block}}, "optional": true},
        });
        let schema = serde_json::from_value(json!({"version": 0, "block": {"fields": fields}}));
        Kind::new("thing", schema.unwrap(), Rules::default())
    }

    fn instance(kind: &Kind, timeouts: Json, private: &str) -> Instance {
        let state = Value::object([(TIMEOUTS, kind.read_timeouts(&timeouts, "").unwrap())]);
        Instance { private: private.into(), ..state.into() }
    }

    #[test]
    fn the_sdk_gets_timeouts_for_one_call_and_keeps_its_own() {
        let private = json!({SDK_KEY: {"create": 7, "delete": 8}, "schema_version": "1"});
        let kind = kind(true);
        let stored =
            instance(&kind, json!({"delete": "2s", "default": "1s"}), &private.to_string());
        let timeouts = Timeouts::of(&kind, &stored.state);
        let sent = timeouts.on(&stored);
        let second = 1_000_000_000;
        assert_eq!(
            serde_json::from_slice::<Json>(&sent.private).unwrap()[SDK_KEY],
            json!({"create": 7, "delete": 2 * second, "read": second, "update": second, "default": second})
        );
        assert!(timeouts.off(sent, &stored) == stored);
    }

    #[test]
    fn only_the_sdks_private_bytes_are_touched() {
        for (id_is_optional, private, is_touched) in [
            (true, "", true),
            (true, r#"{"schema_version":"1"}"#, true),
            (true, r#"{"etag":"ImEi"}"#, false),
            (true, "\u{1}opaque", false),
            (false, "", false),
        ] {
            let kind = kind(id_is_optional);
            let stored = instance(&kind, json!({"delete": "2s"}), private);
            let sent = Timeouts::of(&kind, &stored.state).on(&stored);
            assert_eq!(sent.private != stored.private, is_touched, "{private}");
        }
    }
}
