//! What every definition inherits, and how declared facts reach the settings of each format.

#![allow(clippy::unwrap_used)]

use jetbridge_model::{
    ACCOUNT, ConfigRequest, Facts, Fate, Kind, Provider, Secrets, Settings, TagPolicy,
    definition::Resolved,
};
use jetbridge_providers::{config_format, definition_files, parse_definition};
use jetbridge_value::{Block, PluginSchema, ResourceSchema, Value};
use serde_json::{Value as Json, json};

fn plugin() -> PluginSchema {
    let text = json!({"shape": {"typed": "string"}, "optional": true});
    let number = json!({"shape": {"typed": "number"}, "optional": true});
    let tags = json!({"shape": {"typed": ["map", "string"]}, "optional": true});
    let block =
        |fields: Json| -> Block { serde_json::from_value(json!({"fields": fields})).unwrap() };
    let thing = block(json!({"id": text, "name": text, "region": text, "tags": tags}));
    PluginSchema {
        provider: block(json!({"host": text, "port": number})),
        resources: [("x_thing".into(), ResourceSchema { block: thing, ..Default::default() })]
            .into(),
        data_sources: [("x_me".into(), block(json!({"id": text, "team": text})))].into(),
        ..PluginSchema::default()
    }
}

fn resolve(text: &str) -> Resolved {
    let resolved = parse_definition([("a.yaml", text)]).unwrap().resolve(&plugin());
    assert_eq!(resolved.mistakes, []);
    resolved
}

fn settings(provider: &Provider, spec: &Json, file: &[u8]) -> Result<Settings, String> {
    let request = ConfigRequest {
        provider,
        spec,
        namespace: None,
        region: None,
        trusted: true,
        variable: &|_| None,
        file: &|_| Ok(file.to_vec()),
    };
    let format = config_format(provider.config_format.as_deref()).unwrap();
    format.settings(&request, &Secrets::default()).map_err(|error| error.to_string())
}

fn facts<const N: usize>(pairs: [(&str, &str); N]) -> Facts {
    pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).into()
}

#[test]
fn the_large_clouds_are_understood_with_no_definition() {
    let Resolved { provider: Provider { errors, import, .. }, rules, .. } = resolve("");
    for message in [
        "api error Throttling: slow",
        "Rate exceeded",
        "API rate limit reached",
        "RateLimitError",
        "api error RequestLimitExceeded",
        "api error SlowDown",
        "429 Too Many Requests",
        "TooManyRequestsException",
        "https response error StatusCode: 429, RequestID: 1",
    ] {
        assert!(errors.is_throttling(message), "{message}");
    }
    assert!(!errors.is_throttling("creating WebACL (ratelimit): StatusCode: 400"));
    assert!(errors.is_rejection("https response error StatusCode: 403, RequestID: 1"));
    assert!(!errors.is_rejection("https response error StatusCode: 503, RequestID: 1"));
    assert!(errors.is_rejection(r#"pq: database "orders" already exists"#));
    assert!(!errors.is_rejection("waiting for EC2 VPC (vpc-1) create: StatusCode: 403"));
    assert_eq!(rules["x_thing"].lifecycle.tag_limits, [10, 50]);

    let arn = "arn:aws:sns:eu-west-1:1:topic";
    assert!(import.is_whole_id(arn) && import.is_whole_id("/subscriptions/1/resourceGroups/a"));
    assert!(!import.is_whole_id("vpc-1"));
    assert!(import.names_region(arn, "eu-west-1") && !import.names_region(arn, "eu-west"));
    assert!(["us-east-1", "us-gov-west-1", "eusc-de-east-1"].iter().all(|it| import.is_region(it)));
    assert!(!["example.org", "team-1", "us-east-1.example"].iter().any(|it| import.is_region(it)));
}

#[test]
fn only_an_error_that_shows_a_request_without_a_clear_answer_leaves_a_create_in_doubt() {
    let errors = resolve("").provider.errors;
    for (fate, message) in [
        (Fate::Accepted, "waiting for VPC (vpc-1) create: StatusCode: 403, api error Denied"),
        (Fate::Accepted, "creating Thing (a): reading Thing (t-1): StatusCode: 404"),
        (Fate::Accepted, "Error tagging thing: StatusCode: 400, api error Throttling: slow down"),
        (Fate::InDoubt, "creating VPC: StatusCode: 500, api error InternalError"),
        (Fate::Accepted, "creating Server: polling after Create: unexpected status 403"),
        (Fate::InDoubt, "Post https://x: read tcp 10.0.0.1:1->10.0.0.2:443: connection reset"),
        (Fate::InDoubt, r#"Post "https://x": EOF"#),
        (Fate::Accepted, "creating Org: operation error Mail: DescribeOrg, StatusCode: 403"),
        (Fate::InDoubt, "502 Bad Gateway"),
        (Fate::Rejected, "creating DB: StatusCode: 400, InvalidState: updating now, waiting for x"),
        (Fate::Rejected, "creating Rule: StatusCode: 400, no such status: Bad Gateway"),
        (Fate::Failed, "creating VPC: StatusCode: 503, api error RequestLimitExceeded"),
        (Fate::Failed, "dial tcp 10.0.0.2:5432: i/o timeout"),
        (Fate::Failed, "pq: permission denied to create role"),
        (Fate::Failed, "the setting size must be even"),
    ] {
        assert_eq!(errors.fate(message), fate, "{message}");
    }
}

#[test]
fn a_readiness_rule_takes_any_of_its_fields_and_values() {
    let text = "lifecycle: {x_thing: {readyWhen: {name: [up, busy], id|region: ['*']}}}";
    let rules = resolve(text).rules.remove("x_thing").unwrap().lifecycle;
    let unmet = |name: &str, region: &str| {
        rules.unmet(&Value::object([("name", name.into()), ("region", region.into())]))
    };
    assert_eq!([unmet("UP", "a"), unmet("busy", "a")], [None, None]);
    assert_eq!([unmet("new", "a"), unmet("up", "")], [Some("name"), Some("id|region")]);
}

#[test]
fn a_mistake_in_a_readiness_rule_or_a_tag_search_is_named() {
    let search = |more: &str| format!("tagSearch: {{key: id, value: team, found: id, {more}}}");
    for (text, expected) in [
        ("lifecycle: {x_thing: {readyWhen: {id|nmae: [up]}}}".into(), "did you mean `name`?"),
        (search("dataSource: x_mee"), "did you mean `x_me`?"),
        (search("dataSource: x_me, region: zone"), "x_me has no field `zone`"),
        (search("dataSource: x_me, ids: ['.*']"), "a group around the ID"),
    ] {
        let resolved = parse_definition([("a.yaml", &*text)]).unwrap().resolve(&plugin());
        assert!(resolved.mistakes[0].problem.contains(expected), "{:?}", resolved.mistakes);
    }
}

#[test]
fn a_formats_facts_need_no_declaration_and_an_objects_region_comes_first() {
    let id = "{provider.partition}:{provider.region}:{provider.account_id}";
    let text = format!(
        "provider: {{name: x, configFormat: aws}}\nexternalNames:\n  x_thing: {{id: '{id}'}}"
    );
    let rules = resolve(&text).rules.remove("x_thing").unwrap();
    let kind = Kind::new("x_thing", plugin().resources["x_thing"].clone(), rules);
    let facts = facts([("partition", "p"), ("region", "home"), ("account_id", "1")]);
    let template = kind.rules.external_name.id.as_ref().unwrap();
    let id_of = |object| template.render(&kind.placeholders(&object, &facts, None)).unwrap();
    assert_eq!(id_of(Value::Null), "p:home:1");
    assert_eq!(id_of(Value::object([("region", "away".into())])), "p:away:1");
}

#[test]
fn declared_facts_come_from_arguments_and_from_one_read_of_a_data_source() {
    let Resolved { provider, .. } = resolve(
        "
facts:
  host: {argument: host}
  port: {argument: port}
  team: {dataSource: x_me, attribute: team}
  user: {dataSource: x_me, attribute: id}
account: host
",
    );
    let of =
        |configuration| settings(&provider, &json!({"configuration": configuration}), b"").unwrap();
    let full = of(json!({"host": "db", "port": 5432}));
    let mut declared = full.facts.clone();
    let digests = declared.extract_if(.., |name, _| name.starts_with(jetbridge_model::SETTING));
    assert_eq!(Vec::from_iter(digests.map(|(name, _)| name)), ["setting:host", "setting:port"]);
    assert_eq!(declared, facts([(ACCOUNT, "db"), ("host", "db"), ("port", "5432")]));
    assert_eq!(of(json!({"host": ""})).facts, facts([]));

    let [probe] = &full.probes[..] else { unreachable!("{:?}", full.probes) };
    assert!(provider.data_sources.contains_key(&probe.data_source));
    let answer = Value::object([("id", "ada".into()), ("team", "ops".into())]);
    assert_eq!(probe.facts_in(&answer), facts([("team", "ops"), ("user", "ada")]));
}

#[test]
fn a_declared_account_replaces_that_of_the_format() {
    let probed = |more: &str| {
        let text = format!("provider: {{name: x, configFormat: aws}}\n{more}");
        let spec = json!({"credentials": {"source": "None"}});
        let probes = settings(&resolve(&text).provider, &spec, b"").unwrap().probes;
        let holders = probes.into_iter().filter(|probe| probe.attributes.contains_key(ACCOUNT));
        holders.map(|probe| probe.data_source).collect::<Vec<_>>()
    };
    assert_eq!(probed(""), ["aws_caller_identity"]);
    assert_eq!(
        probed("facts: {team: {dataSource: x_me, attribute: team}}\naccount: team"),
        ["x_me"]
    );
}

#[test]
fn credentials_are_decoded_whole_or_refused() {
    let provider = resolve("").provider;
    let spec = json!({"credentials": {"source": "Filesystem", "fs": {"path": "key.json"}}});
    let utf16: Vec<u8> =
        "\u{feff}{\"host\": \"Zürich\"}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(
        settings(&provider, &spec, &utf16).unwrap().config.get("host").as_str(),
        Some("Zürich")
    );
    assert_eq!(
        settings(&provider, &spec, b"{\"host\": \"Z\xfcrich\"}").err().unwrap(),
        "spec.credentials: what it names is not UTF-8 or UTF-16 text; save it as UTF-8"
    );
}

#[test]
fn each_cloud_refuses_the_default_tags_that_it_does_not_take() {
    for (cloud, key, value, is_taken) in [
        ("aws", "Cost Center/a:b", "R&D", true),
        ("aws", "AWS:x", "a", false),
        ("aws", "a", &*"é".repeat(256), true),
        ("aws", "a", &*"é".repeat(257), false),
        ("azure", "Cost Center:a", "R&D/x", true),
        ("azure", "a/b", "a", false),
        ("azure", "a\\b", "a", false),
        ("google", "größe_2-a", "", true),
        ("google", "2a", "a", false),
        ("google", "costCenter", "a", false),
        ("google", "a", "a.b", false),
    ] {
        let definition = parse_definition(definition_files(cloud).unwrap()).unwrap();
        let refused = definition.resolve(&plugin()).provider.refused_tags;
        let policy = TagPolicy::read(&json!({"defaultTags": {key: value}}), &refused, &[]);
        assert_eq!(policy.is_ok(), is_taken, "{cloud}: {key}={value}");
    }
}

#[test]
fn an_azure_create_that_runs_out_of_time_is_in_doubt() {
    let message = r#"creating Resource Group "a": Put "https://example.org/a": HTTP response was nil; connection may have been reset"#;
    assert_eq!(resolve("").provider.errors.fate(message), Fate::InDoubt);
}
