//! Neither one tenant's object nor a restored etcd keeps the controller from seeing the rest.

use anyhow::{Context, Result};
use jetbridge_testkit::{Object, Op, condition, eventually};
use kube::api::{Patch, PatchParams, Request};
use serde_json::{Value as Json, json};

use super::{THING_VERSION, Tenant, start};
use crate::world::{BINARY, Manifest, Stack, holds, run};

const TOO_DEEP: &str = "is nested more than 100 levels deep; flatten it";

/// An object that the test's own client could not decode, so it is written and read as text.
struct Awkward {
    client: kube::Client,
    collection: Request,
    name: String,
}

impl Awkward {
    /// Applies the manifest, with the JSON text `value` in place of the string `VALUE`.
    async fn apply(stack: &Stack, manifest: &Json, value: &str) -> Result<Self> {
        let text = |json: &Json| json.as_str().unwrap().to_owned();
        let namespace = manifest["metadata"]["namespace"].as_str();
        let api =
            stack.plane.api(&text(&manifest["apiVersion"]), &text(&manifest["kind"]), namespace);
        let (client, collection) = (stack.plane.client(), Request::new(api.resource_url()));
        let name = text(&manifest["metadata"]["name"]);
        let request = match api.get_metadata_opt(&name).await {
            Ok(None) => collection.create(&Default::default(), Vec::new())?,
            // Even the metadata of one that exists may be too deep to decode.
            _ => collection.patch(&name, &PatchParams::default(), &Patch::Merge(()))?,
        };
        let request = request.map(|_| manifest.to_string().replace("\"VALUE\"", value).into());
        client.request_text(request).await?;
        Ok(Self { client, collection, name })
    }

    async fn read(&self) -> kube::Result<String> {
        self.client
            .request_text(self.collection.get(&self.name, &Default::default()).unwrap())
            .await
    }

    /// Waits for `Synced=False` with a message that holds `part`.
    async fn failing(&self, part: &str) -> Result<()> {
        eventually(&format!("{} to fail with {part:?}", self.name), async || {
            // The API server sorts the fields, so the status comes last.
            let text = self.read().await?;
            let status = &text[text.rfind(r#""status":{"#).context("it has no status")?..];
            let object: Json = serde_json::from_str(&format!("{{{status}"))?;
            let synced = condition(&object, "Synced");
            let says = synced["message"].as_str().is_some_and(|message| message.contains(part));
            holds(synced["status"] == "False" && says).context(synced.to_string())
        })
        .await
    }

    async fn delete_and_wait(&self) -> Result<()> {
        self.client.request_text(self.collection.delete(&self.name, &Default::default())?).await?;
        eventually(&format!("{} to go", self.name), async || {
            holds(matches!(self.read().await, Err(kube::Error::Api(status)) if status.code == 404))
        })
        .await
    }
}

fn nested(levels: usize) -> String {
    format!("{}1{}", r#"{"not":"#.repeat(levels), "}".repeat(levels))
}

async fn apply_rules(stack: &Stack, tenant: &Tenant, name: &str, rules: &str) -> Result<Awkward> {
    let mut manifest = tenant.thing(name);
    manifest["spec"]["forProvider"]["rules"] = "VALUE".into();
    Awkward::apply(stack, &manifest, rules).await
}

/// Applies a Thing whose password comes from a Secret of the same name.
async fn with_password(stack: &Stack, tenant: &Tenant, name: &str) -> Result<Object> {
    stack.plane.put_secret("default", name, "value", "first").await?;
    let mut manifest = tenant.thing(name);
    manifest["spec"]["forProvider"]["passwordSecretRef"] =
        json!({"namespace": "default", "name": name, "key": "value"});
    let thing = stack.plane.apply(&manifest).await?;
    tenant.has_only(&thing).await.map(|()| thing)
}

async fn comes_to_hold(tenant: &Tenant, name: &str, field: &str, value: Json) -> Result<()> {
    let what = format!("{name} to have the {field} {value}");
    eventually(&what, async || holds(tenant.cloud.thing(name)?[field] == value)).await
}

#[test]
fn a_resource_that_cannot_be_decoded_fails_alone_in_a_watch_and_in_every_list() {
    run(async {
        let mut stack = start(&[]).await?;
        let tenant = Tenant::new(&stack, "t").await?;
        let reserved = r#"{"$serde_json::private::RawValue":"no JSON"}"#.to_owned();
        let cases = [(nested(130), TOO_DEEP), (nested(3000), TOO_DEEP), (reserved, "reserved key")];
        for round in ["watch", "first-list", "paged-list"] {
            if round != "watch" {
                stack.process.freeze()?;
            }
            if round == "paged-list" {
                stack.plane.kill_api_server().await?;
                stack.plane.restart_api_server().await?;
            }
            let mut refused = Vec::new();
            for (at, (rules, problem)) in cases.iter().enumerate() {
                let name = format!("{round}-{at}");
                refused.push((apply_rules(&stack, &tenant, &name, rules).await?, problem));
            }
            match round {
                "first-list" => stack.restart().await?,
                _ => stack.process.thaw()?,
            }
            tenant.has_only(&stack.plane.apply(&tenant.thing(round)).await?).await?;
            for (thing, problem) in refused {
                thing.failing(problem).await?;
            }
        }
        assert_eq!(tenant.cloud.writes()?, [Op::Create; 3]);
        Ok(())
    });
}

#[test]
fn a_resource_that_became_too_deep_keeps_its_object_until_it_is_mended_or_deleted() {
    run(async {
        let stack = start(&[]).await?;
        let tenant = Tenant::new(&stack, "t").await?;
        let mut things = Vec::new();
        for name in ["mended", "deleted", "orphaned"] {
            let policy = if name == "orphaned" { "Orphan" } else { "Delete" };
            let manifest = tenant.thing(name).spec("deletionPolicy", policy.into());
            tenant.has_only(&stack.plane.apply(&manifest).await?).await?;
            things.push(apply_rules(&stack, &tenant, name, &nested(500)).await?);
        }
        things.push(apply_rules(&stack, &tenant, "never-made", &nested(500)).await?);
        for thing in &things {
            thing.failing(&format!("spec.forProvider: {TOO_DEEP}, or delete the resource")).await?;
        }
        let before = tenant.cloud.ids("mended")?;
        assert_eq!(tenant.cloud.writes()?, [Op::Create; 3]);

        let mut mended = tenant.thing("mended");
        mended["spec"]["forProvider"]["rules"] = json!(["flat"]);
        let file = stack.plane.folder().join("mended.json");
        std::fs::write(&file, mended.to_string())?;
        let mut plan = tokio::process::Command::new(BINARY);
        plan.arg("plan").args(&stack.controller.arguments[..4]).arg("-f").arg(file);
        let planned = plan.env_clear().env("KUBECONFIG", stack.plane.kubeconfig()).output().await?;
        assert!(String::from_utf8_lossy(&planned.stdout).contains("flat"), "{planned:?}");

        for thing in &things[1..] {
            thing.delete_and_wait().await?;
        }
        apply_rules(&stack, &tenant, "mended", r#"["flat"]"#).await?;
        tenant.has_only(&stack.plane.object(THING_VERSION, "Thing", None, "mended-t")).await?;
        assert_eq!(tenant.cloud.thing("mended")?["rules"]["value"], json!(["flat"]));
        assert_eq!(tenant.cloud.ids("mended")?, before);
        let left = tenant.cloud.things()?.into_iter().map(|thing| thing["name"].clone());
        assert_eq!(Json::from_iter(left), json!(["mended", "orphaned"]));
        Ok(())
    });
}

#[test]
fn a_provider_config_or_a_secret_that_cannot_be_decoded_stops_no_other() {
    run(async {
        let mut stack = start(&[]).await?;
        let (tenant, other) = (Tenant::new(&stack, "t").await?, Tenant::new(&stack, "o").await?);
        let mut config = other.provider_config("o");
        config["spec"]["configuration"]["rules"] = "VALUE".into();
        Awkward::apply(&stack, &config, &nested(500)).await?;
        let owned = json!({
            "manager": "m", "operation": "Update", "apiVersion": "v1", "time": "9999-12-31T23:59:59Z",
            "fieldsType": "FieldsV1", "fieldsV1": "VALUE",
        });
        let metadata = json!({"name": "odd", "namespace": "default", "managedFields": [owned]});
        let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata});
        let fields = nested(500).replace("not", "f:not").replace('1', "{}");
        let stored = Awkward::apply(&stack, &secret, &fields).await?.read().await?;
        assert!(stored.contains(&fields) && stored.contains("9999-12-31"), "{stored}");
        stack.restart().await?;

        let refused = stack.plane.apply(&other.thing("a")).await?;
        refused.failing(&format!("ProviderConfig o: spec.configuration: {TOO_DEEP}")).await?;
        assert_eq!(other.cloud.writes()?, []);
        with_password(&stack, &tenant, "b").await?;
        stack.plane.put_secret("default", "b", "value", "second").await?;
        comes_to_hold(&tenant, "b", "password", "second".into()).await
    });
}

#[test]
fn after_a_restore_of_etcd_every_watch_sees_changes_again() {
    run(async {
        let mut stack = start(&["--trust-namespaces"]).await?;
        let tenant = Tenant::new(&stack, "t").await?;
        let edited = stack.plane.apply(&tenant.thing("edited")).await?;
        tenant.has_only(&edited).await?;
        let rotated = with_password(&stack, &tenant, "rotated").await?;
        let (version, kind) = ("apiextensions.k8s.io/v1", "CustomResourceDefinition");
        stack
            .plane
            .object(version, kind, None, "things.test.m.jetbridge.io")
            .delete_and_wait()
            .await?;
        stack.plane.back_up().await?;

        // The versions run so far ahead that the restored etcd does not catch up during the test.
        for turn in 0..500 {
            stack.plane.put_secret("default", "busy", "turn", &turn.to_string()).await?;
        }
        stack.plane.kill_api_server().await?;
        stack.plane.restart_api_server().await?;
        edited.edit(json!({"size": 2})).await?;
        tenant.has_only(&stack.plane.apply(&tenant.thing("forgotten")).await?).await?;
        let ahead = edited.settled().await?;

        stack.process.freeze()?;
        stack.plane.restore().await?;
        edited.edit(json!({"size": 3})).await?;
        stack.plane.put_secret("default", "rotated", "value", "second").await?;
        stack.process.thaw()?;
        comes_to_hold(&tenant, "edited", "size", 3.into()).await?;
        comes_to_hold(&tenant, "rotated", "password", "second".into()).await?;

        stack.reinstall().await?;
        let (mut config, mut thing) = (tenant.provider_config("t"), tenant.thing("new"));
        config["apiVersion"] = "test.m.jetbridge.io/v1beta1".into();
        thing["apiVersion"] = "test.m.jetbridge.io/v1alpha1".into();
        config["kind"] = "ClusterProviderConfig".into();
        thing["spec"]["providerConfigRef"]["kind"] = config["kind"].clone();
        thing["metadata"]["namespace"] = "default".into();
        stack.plane.apply(&config).await?;
        tenant.has_only(&stack.plane.apply(&thing).await?).await?;

        // A poll is quick only if the watch of state has brought the record's latest version.
        rotated.annotate("crossplane.io/poll-interval", "1s").await?;
        eventually("a quick poll", async || holds(stack.metrics()?.contains("\"quick\""))).await?;

        let version =
            |thing: &Json| thing["metadata"]["resourceVersion"].as_str()?.parse::<u64>().ok();
        assert!(version(&rotated.get().await?) < version(&ahead));
        assert_eq!((tenant.cloud.things()?.len(), tenant.cloud.count(Op::Delete)?), (4, 0));
        Ok(())
    });
}
