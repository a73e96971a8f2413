//! Definitions, resolved against a small made-up plugin.

#![allow(clippy::unwrap_used)]

use jetbridge_model::{
    DiffRule, FactSource, Kind, Rules, Settings,
    definition::{Definition, Resolved},
};
use jetbridge_value::{
    Block, Field, Nested, Nesting, PluginSchema, ResourceSchema, Shape, Type, Value,
};

fn block(names: &str) -> Block {
    let field = |name: &str| match name {
        "rule" => Field::blocks(Nested {
            nesting: Nesting::Set,
            block: block("port network_id"),
            min_items: 0,
            max_items: 0,
        }),
        "timeouts" => Field::blocks(Nested {
            nesting: Nesting::Single,
            block: block("create delete"),
            min_items: 0,
            max_items: 0,
        }),
        "query" => Field { required: true, ..Field::optional(Shape::Typed(Type::String)) },
        "network_ids" => Field::optional(Shape::Typed(Type::List(Box::new(Type::String)))),
        _ => Field { sensitive: name == "token", ..Field::optional(Shape::Typed(Type::String)) },
    };
    Block {
        fields: names.split(' ').map(|name| (name.to_owned(), field(name))).collect(),
        ..Block::default()
    }
}

fn plugin(types: &[(&str, &str)]) -> PluginSchema {
    let resource = |(name, fields): &(&str, &str)| {
        (name.to_string(), ResourceSchema { block: block(fields), ..Default::default() })
    };
    PluginSchema { resources: types.iter().map(resource).collect(), ..PluginSchema::default() }
}

fn acme() -> PluginSchema {
    let resources = plugin(&[
        ("acme_net_network", "id name name_prefix network_id"),
        ("acme_net_firewall", "id name zone network_id rule force_destroy"),
        ("acme_server", "id name token network_id network_ids"),
    ]);
    let data_sources = [("acme_me", "login token"), ("acme_search", "query login")];
    PluginSchema {
        provider: block("host token rule"),
        data_sources: data_sources.map(|(name, fields)| (name.to_owned(), block(fields))).into(),
        ..resources
    }
}

fn resolve(files: &[(&str, &str)]) -> Resolved {
    Definition::parse(files.iter().copied()).unwrap().resolve(&acme())
}

fn rules(text: &str, type_name: &str) -> Rules {
    let mut resolved = resolve(&[("a.yaml", text)]);
    assert_eq!(resolved.mistakes, []);
    resolved.rules.remove(type_name).unwrap()
}

#[test]
fn without_a_definition_names_follow_from_the_types() {
    let Resolved { provider, rules, mistakes } = resolve(&[]);
    assert_eq!(mistakes, []);
    assert_eq!(provider.name, "acme");
    assert_eq!(provider.cluster_domain, "acme.jetbridge.io");
    assert_eq!(provider.namespaced_domain, "acme.m.jetbridge.io");
    let Rules { names, lifecycle, .. } = &rules["acme_net_firewall"];
    assert_eq!(
        [&names.group, &names.kind, &names.plural, &names.cluster_version],
        ["", "NetFirewall", "netfirewalls", "v1alpha1"]
    );
    assert!(lifecycle.deletion_arguments.contains("force_destroy"));
}

#[test]
fn names_that_the_api_server_would_confuse_are_told_apart() {
    let long = format!("acme_{}", "very_".repeat(20));
    let types = [
        "acme_setting",
        "acme_settings",
        "acme_prefix",
        "acme_prefix_list",
        "acme_provider_config",
        "acme_3d",
        &long,
    ];
    let resolved = Definition::parse([]).unwrap().resolve(&plugin(&types.map(|name| (name, "id"))));
    let kinds = types.map(|name| resolved.rules[name].names.kind.as_str());
    assert_eq!(
        kinds[..6],
        ["Setting", "AcmeSettings", "Prefix", "AcmePrefixList", "AcmeProviderConfig", "Acme3d"]
    );
    assert!(
        kinds[6].starts_with("VeryVery") && kinds[6].len() + "List".len() <= 63,
        "{}",
        kinds[6]
    );
}

#[test]
fn an_exception_wins_over_a_rule_wherever_it_stands() {
    let text = "
group: net
kinds:
  acme_net_firewall: Wall
  acme_*: other/*
  acme_net_*: '*'
references:
  acme_net_firewall:
    network_id: null
  '*':
    '**.network_id': acme_net_network.id
";
    let firewall = rules(text, "acme_net_firewall");
    assert_eq!([&firewall.names.group, &firewall.names.kind], ["net", "Wall"]);
    assert_eq!(firewall.fields.references.keys().collect::<Vec<_>>(), ["rule.network_id"]);
    let server = rules(text, "acme_server");
    assert_eq!([&server.names.group, &server.names.kind], ["other", "Server"]);
    assert!(server.fields.references.is_empty(), "a service's rules stay in its group");
    assert!(
        rules(text, "acme_net_network").fields.references.is_empty(),
        "no rule makes a kind refer to itself"
    );
}

#[test]
fn references_carry_their_targets_names_and_spelling() {
    let text = "
versions:
  acme_net_network: {cluster: v2}
references:
  acme_server:
    network_id: acme_net_network.name_prefix
    network_ids: {to: acme_net_network, selector: networkSelector}
";
    let references = rules(text, "acme_server").fields.references;
    let (one, many) = (&references["network_id"], &references["network_ids"]);
    assert_eq!((one.value.as_deref(), &*one.to.cluster_version), (Some("namePrefix"), "v2"));
    assert_eq!(
        [&one.ref_field, &many.ref_field, &many.selector_field],
        ["networkIdRef", "networkIdsRefs", "networkSelector"]
    );
}

#[test]
fn what_an_id_needs_is_an_identifier_unless_it_has_a_reference() {
    let text = "
externalNames:
  acme_net_firewall: {argument: name, id: '{zone}/{network_id}/{externalName}'}
  acme_net_network: {argument: name}
references:
  acme_net_firewall: {network_id: acme_net_network}
diff:
  acme_net_firewall: {matchBy: {rule: port}}
";
    let firewall = rules(text, "acme_net_firewall");
    assert_eq!(firewall.fields.identifiers.iter().collect::<Vec<_>>(), ["zone"]);
    assert_eq!(firewall.diff, [DiffRule::MatchBy { path: "rule".into(), key: "port".into() }]);
    assert!(rules(text, "acme_net_network").fields.omitted.contains("name_prefix"));
}

#[test]
fn the_external_name_may_fill_an_argument_inside_a_block() {
    let name = "acme_net_firewall";
    let rules = rules("externalNames:\n  acme_net_firewall: {argument: rule.port}", name);
    let kind = Kind::new(name, acme().resources[name].clone(), rules);
    assert_eq!(kind.name_path().unwrap().to_string(), "rule.0.port");
    assert!(!kind.layout.find("rule.port").unwrap().in_spec);
}

#[test]
fn an_id_rule_that_does_not_fit_the_plugin_is_not_trusted() {
    let resolved = resolve(&[(
        "a.yaml",
        "externalNames:\n  acme_server: {argument: name, id: '{gone}/{externalName}'}",
    )]);
    assert!(resolved.rules["acme_server"].external_name.unverified);
}

#[test]
fn a_fact_may_lie_in_a_block_and_serves_templates() {
    let text = "
facts:
  port: {argument: rule.port}
account: port
connection:
  acme_server: {url: '{name}:{provider.port}'}
";
    let Resolved { provider, rules, mistakes } = resolve(&[("a.yaml", text)]);
    assert_eq!(mistakes, []);
    assert!(rules["acme_server"].connection.contains_key("url"));
    assert_eq!(provider.facts["account"], FactSource::Argument("rule.port".into()));
    let config = Value::object([("rule", Value::set([Value::object([("port", "80".into())])]))]);
    let settings = Settings { config, ..Settings::default() }.with_declared_facts(&provider);
    assert_eq!([&settings.facts["port"], &settings.facts["account"]], ["80", "80"]);
}

#[test]
fn phrases_and_id_forms_add_up_and_tag_limits_replace() {
    let text = "
errors: {throttling: [come back later], rejection: [HTTP 422]}
import: {wholeIdPrefixes: ['urn:'], regionNames: ['[a-z]+[0-9]'], nameFields: [zone]}
lifecycle:
  acme_server: {tagLimits: [5]}
  '*': {tagLimits: [20, 64]}
";
    let Resolved { provider, rules, mistakes } = resolve(&[("a.yaml", text)]);
    assert_eq!(mistakes, []);
    let (errors, import) = (provider.errors, provider.import);
    assert!(errors.is_throttling("Come back later") && errors.is_throttling("Too many requests"));
    assert!(errors.is_rejection("got HTTP 422") && !errors.is_rejection("got HTTP 500"));
    assert!(import.is_whole_id("urn:a") && import.is_region("ams3") && !import.is_region("ams3x"));
    assert_eq!(import.name_fields, ["name", "zone"]);
    assert_eq!(rules["acme_server"].lifecycle.tag_limits, [5]);
    assert_eq!(rules["acme_net_network"].lifecycle.tag_limits, [20, 64]);
}

#[test]
fn a_mistake_names_file_and_line_and_the_near_match() {
    let cases = [
        ("\nreferencs: {}", "2: unknown key `referencs`; did you mean `references`?"),
        (
            "fields:\n  acme_server:\n    local_access: []",
            "3: unknown key `local_access`; did you mean `localAccess`?",
        ),
        (
            "references:\n  acme_server:\n    network_id: {too: x}",
            "3: unknown key `too`; did you mean `to`?",
        ),
        (
            "kinds:\n  acme_servr: Server",
            "2: the plugin has no type `acme_servr`; did you mean `acme_server`?",
        ),
        (
            "externalNames:\n  acme_server:\n    id: '{provider.acount_id}'",
            "3: `provider.acount_id` is not known; did you mean `provider.account_id`?",
        ),
        (
            "externalNames:\n  acme_server:\n    argument: name\n    id: fixed",
            "4: `id` needs `{externalName}`, or every name would find the same object",
        ),
        ("kinds:\n  acme_db_*: '*'", "2: `acme_db_*` matches no type of this plugin"),
        ("kinds:\n  acme_server: my server", "2: `my server` must be `Kind` or `group/Kind`"),
        (
            "kinds:\n  acme_server: ProviderConfig",
            "2: `ProviderConfig` collides with the ProviderConfig kinds",
        ),
        (
            "fields:\n  acme_server:\n    omit:\n      - name\n      - tokn",
            "5: acme_server has no field `tokn`; did you mean `token`?",
        ),
        (
            "fields:\n  '*':\n    secret: [tokn]",
            "3: `tokn` fits no type that this rule matches; did you mean `token`?",
        ),
        (
            "fields:\n  acme_server: {asObject: [name]}",
            "2: `name` of acme_server is not a list or set of objects",
        ),
        ("fields:\n  acme_server: {}\n  acme_server: {}", "3: `acme_server` appears twice"),
        (
            "references:\n  acme_server:\n    network_id: acme_net_network.nam",
            "3: acme_net_network has no field `nam`; did you mean `name`?",
        ),
        ("externalNames:\n  acme_server:\n    id: '{name'", "3: `{name` has a `{` with no `}`"),
        (
            "externalNames:\n  acme_server:\n    id: '{externalname}'",
            "3: `externalname` is not a placeholder; did you mean `externalName`?",
        ),
        ("externalNames:\n  acme_server:\n    fromState: '{token}'", "3: `token` is secret"),
        ("connection:\n  acme_server:\n    a/b: '{name}'", "3: `a/b` must be a Secret key"),
        ("provider:\n  name: acme\n  domain: acme", "3: `acme` must be a domain"),
        ("versions:\n  acme_server: {cluster: V1}", "2: `V1` must be lower-case"),
        ("facts:\n  key: {argument: token}", "2: `token` of the provider block is secret"),
        (
            "provider: {name: acme, config: {secret: [host]}}\nfacts:\n  host: {argument: host}",
            "3: `host` of the provider block is secret",
        ),
        (
            "provider: {name: acme, config: {hide: [rule]}}\nfacts:\n  port: {argument: rule.port}",
            "3: `rule.port` of the provider block is secret",
        ),
        (
            "facts:\n  key: {dataSource: acme_me, attribute: token}",
            "2: `token` of acme_me is secret",
        ),
        (
            "facts:\n  host: {argument: hots}\naccount: host",
            "2: the provider block has no field `hots`; did you mean `host`?",
        ),
        (
            "facts:\n  rule: {argument: rule}",
            "2: `rule` of the provider block is not a string or a number",
        ),
        (
            "facts:\n  me: {dataSource: acme_m, attribute: login}",
            "2: the plugin has no data source `acme_m`; did you mean `acme_me`?",
        ),
        (
            "facts:\n  me: {dataSource: acme_search, attribute: login}",
            "2: acme_search requires the argument `query`",
        ),
        ("facts:\n  me: {dataSource: acme_me}", "2: the fact `me` needs either `argument`, or"),
        (
            "facts:\n  me: {datasource: acme_me}",
            "2: unknown key `datasource`; did you mean `dataSource`?",
        ),
        ("facts:\n  a.b: {argument: host}", "2: `a.b` must be a name"),
        ("facts:\n  account: {argument: host}", "2: only the account may be called `account`"),
        (
            "facts:\n  host: {argument: host}\naccount: hots",
            "3: `facts` has no `hots`; did you mean `host`?",
        ),
        (
            "connection:\n  acme_server:\n    url: '{provider.host}'",
            "3: `provider.host` is not known; declare it under `facts`",
        ),
        ("errors:\n  throtling: [slow]", "2: unknown key `throtling`; did you mean `throttling`?"),
        ("errors:\n  rejection:\n    - ' '", "3: an empty item would match anything"),
        ("lifecycle:\n  '*':\n    tagLimits: [0]", "3: `0` must be a number of tags"),
        ("lifecycle:\n  acme_server:\n    factFields: {zone: name}", "3: `zone` is not known"),
        (
            "lifecycle:\n  acme_server:\n    factFields: {account_id: token}",
            "3: `token` of acme_server is secret",
        ),
        ("import:\n  regionInId: ['/zones/']", "2: `/zones/` needs `{region}`"),
        ("import:\n  regionNames: ['[a-z']", "2: `[a-z` must be a regular expression"),
        (
            "import:\n  locationFields: [zones]",
            "2: no type of this plugin has a top-level field `zones`; did you mean `zone`?",
        ),
        ("facts:\n  host: host", "2: the fact `host` needs either `argument`, or"),
        ("format: 2\nnewSection: {}", "1: this release reads format 1 only"),
        ("kinds:\n  - acme_server", "2: "),
    ];
    for (text, expected) in cases {
        let mistakes = match Definition::parse([("a.yaml", text)]) {
            Ok(definition) => {
                definition.with_supplied_facts(["account_id"]).resolve(&acme()).mistakes
            }
            Err(mistake) => vec![mistake],
        };
        let found: Vec<_> = mistakes.iter().map(ToString::to_string).collect();
        assert!(
            found.len() == 1 && found[0].starts_with(&format!("a.yaml:{expected}")),
            "{text}\n{found:?}"
        );
    }
}

#[test]
fn empty_files_and_sections_say_nothing() {
    let resolved = resolve(&[
        ("a.yaml", ""),
        ("b.yaml", "# later\n"),
        ("c.yaml", "kinds:\nfields:\n  # none\n"),
        ("d.yaml", "facts:\naccount:\nerrors:\nimport:\n"),
    ]);
    assert_eq!((resolved.mistakes, resolved.rules), (vec![], resolve(&[]).rules));
}

#[test]
fn timeouts_go_to_the_types_that_take_them() {
    let schema = plugin(&[("acme_a", "id timeouts"), ("acme_b", "timeouts"), ("acme_c", "id")]);
    let resolve = |text| Definition::parse([("a.yaml", text)]).unwrap().resolve(&schema);
    let Resolved { rules, mistakes, .. } = resolve(
        "lifecycle: {'*': {timeouts: {create: 1h, delete: 5m}}, acme_b: {timeouts: {delete: null}}}",
    );
    assert_eq!(mistakes, []);
    let counts = ["acme_a", "acme_b", "acme_c"].map(|name| rules[name].lifecycle.timeouts.len());
    assert_eq!((counts, &*rules["acme_b"].lifecycle.timeouts["create"]), ([2, 1, 0], "1h"));
    for (text, expected) in [
        ("lifecycle: {acme_a: {timeouts: {create: 60}}}", "`60` must be a duration"),
        ("lifecycle: {acme_a: {timeouts: {read: 1m}}}", "acme_a has no field `timeouts.read`"),
    ] {
        let mistake = resolve(text).mistakes[0].to_string();
        assert!(mistake.contains(expected), "{mistake}");
    }
}
