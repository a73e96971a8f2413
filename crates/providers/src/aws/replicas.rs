use jetbridge_model::{DiffHook, HookInput};
use jetbridge_value::Value;

/// Keeps Secrets Manager replicas that already are as the spec wants them.
///
/// The plugin removes and re-adds a replica whose key is spelled differently from what the cloud
/// reports. This pairs replicas by region, and takes the cloud's spelling where both name one key.
pub struct SecretReplicas;

impl DiffHook for SecretReplicas {
    fn adjust(&self, input: &HookInput<'_>, config: &mut Value) {
        let live = input.observed.get("replica").elements();
        let respell = |wanted: &Value| {
            let partner = live.iter().find(|replica| replica.get("region") == wanted.get("region"));
            let mut replica = wanted.clone();
            match (
                wanted.get("kms_key_id").as_str(),
                partner.and_then(|partner| partner.get("kms_key_id").as_str()),
            ) {
                (Some(""), _) => replica.insert("kms_key_id", Value::Null),
                (Some(wanted), Some(live)) if same_key(wanted, live) => {
                    replica.insert("kms_key_id", live.into())
                }
                _ => {}
            }
            replica
        };
        if let Value::Set(wanted) = config.get("replica") {
            config.insert("replica", Value::set(wanted.iter().map(respell)));
        }
    }
}

/// Two different ARNs are two keys, even with one ID or alias: they differ in account or region.
fn same_key(a: &str, b: &str) -> bool {
    let is_arn_of = |arn: &str, short: &str| {
        let resource = arn.strip_prefix("arn:").and_then(|rest| rest.splitn(5, ':').nth(4));
        resource.is_some_and(|resource| resource.strip_prefix("key/").unwrap_or(resource) == short)
    };
    a == b || is_arn_of(a, b) || is_arn_of(b, a)
}

#[cfg(test)]
mod tests {
    use super::*;

    const ARN: &str = "arn:aws:kms:eu-west-1:111122223333:key/1234";

    fn secret(replicas: &[(&str, Option<&str>)]) -> Value {
        let replica = |(region, key): &(&str, Option<&str>)| {
            Value::object([("region", (*region).into()), ("kms_key_id", (*key).into())])
        };
        Value::object([("replica", Value::set(replicas.iter().map(replica)))])
    }

    fn adjusted(observed: &Value, mut config: Value) -> Value {
        SecretReplicas.adjust(&HookInput::new("aws_secretsmanager_secret", observed), &mut config);
        config
    }

    #[test]
    fn an_id_and_an_arn_are_one_key_within_a_region() {
        let live = secret(&[("eu-west-1", Some(ARN)), ("us-west-2", Some("alias/a"))]);
        let wanted = secret(&[
            ("us-west-2", Some("arn:aws:kms:us-west-2:1:alias/a")),
            ("eu-west-1", Some("1234")),
        ]);
        assert_eq!(adjusted(&live, wanted), live);
    }

    #[test]
    fn other_keys_and_other_regions_still_differ() {
        let live = secret(&[("eu-west-1", Some(ARN))]);
        let other_account = ARN.replace("1111", "9999");
        for wanted in [
            ("eu-west-1", Some("234")),
            ("eu-west-2", Some("1234")),
            ("eu-west-1", Some(&*other_account)),
        ] {
            assert_eq!(adjusted(&live, secret(&[wanted])), secret(&[wanted]));
        }
    }

    #[test]
    fn absent_null_and_empty_blocks_are_left_alone() {
        let shapes = [
            Value::object([]),
            Value::object([("replica", Value::Null)]),
            secret(&[]),
            secret(&[("eu-west-1", None)]),
        ];
        for observed in shapes.iter().chain([&Value::Null]) {
            for config in &shapes {
                assert_eq!(&adjusted(observed, config.clone()), config);
            }
        }
    }
}
