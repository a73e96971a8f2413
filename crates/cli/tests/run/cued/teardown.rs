//! Resources, their ProviderConfig, its Secret and their namespace are deleted in any order.

use anyhow::Result;
use jetbridge_testkit::{Cloud, ControlPlane, Object, Op, condition, eventually};
use serde_json::{Value as Json, json};

use super::start;
use crate::world::{Manifest, holds, run};

const CONFIG_VERSION: &str = "test.m.jetbridge.io/v1beta1";
const HOLD: &str = "test.jetbridge.io/credentials-in-use";

/// A namespace, with a cloud whose address is known only to the Secret `credentials` in it.
struct Team<'a> {
    plane: &'a ControlPlane,
    cloud: &'a Cloud,
    name: &'a str,
}

impl Team<'_> {
    async fn set_up(&self) -> Result<(Object, Object)> {
        Ok((self.plane.namespace(self.name).await?, self.secret("credentials").await?))
    }

    async fn secret(&self, name: &str) -> Result<Object> {
        let settings = json!({"cloud": self.cloud.address()}).to_string();
        self.plane.put_secret(self.name, name, "json", &settings).await
    }

    fn config(&self, name: &str, secret: &str) -> Json {
        let secret = json!({"namespace": self.name, "name": secret, "key": "json"});
        json!({
            "apiVersion": CONFIG_VERSION, "kind": "ProviderConfig",
            "metadata": {"namespace": self.name, "name": name},
            "spec": {"credentials": {"source": "Secret", "secretRef": secret}},
        })
    }

    fn thing(&self, name: &str, config: &str) -> Json {
        json!({
            "apiVersion": "test.m.jetbridge.io/v1alpha1", "kind": "Thing",
            "metadata": {"namespace": self.name, "name": name},
            "spec": {"forProvider": {"name": name}, "providerConfigRef": {"kind": "ProviderConfig", "name": config}},
        })
    }

    async fn settle(&self, manifest: &Json) -> Result<Object> {
        let thing = self.plane.apply(manifest).await?;
        thing.settled().await.map(|_| thing)
    }

    /// Deletes them all, as a namespace controller does that gets to them first.
    async fn delete_usages(&self) -> Result<()> {
        let usages = self.plane.api(CONFIG_VERSION, "ProviderConfigUsage", Some(self.name));
        Ok(usages.delete_collection(&Default::default(), &Default::default()).await.map(drop)?)
    }

    /// Returns after the controller has judged all that came before, which a Secret that nothing needs shows.
    async fn await_verdicts(&self) -> Result<()> {
        for _ in 0..2 {
            let metadata = json!({"namespace": "default", "name": "idle", "finalizers": [HOLD]});
            let idle = json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata});
            self.plane.apply(&idle).await?.delete_and_wait().await?;
        }
        Ok(())
    }
}

fn is_held(secret: &Json) -> bool {
    secret["metadata"]["finalizers"].as_array().is_some_and(|all| all.contains(&HOLD.into()))
}

#[test]
fn a_namespace_goes_with_all_its_objects_though_the_rest_went_first_and_the_controller_restarts() {
    run(async {
        let (mut stack, cloud) = (start(&["--trust-namespaces"]).await?, Cloud::new()?);
        let team = Team { plane: &stack.plane, cloud: &cloud, name: "team" };
        let (namespace, secret) = team.set_up().await?;
        let config = team.plane.apply(&team.config("own", "credentials")).await?;
        let input = team.plane.put_secret("team", "input", "password", "hunter22").await?;
        let mut things = Vec::new();
        for name in (0..6).map(|at| format!("thing-{at}")) {
            let mut thing = team.thing(&name, "own");
            thing["spec"]["writeConnectionSecretToRef"] = json!({"name": name});
            thing["spec"]["forProvider"]["passwordSecretRef"] =
                json!({"name": "input", "key": "password"});
            things.push(team.settle(&thing).await?);
        }
        let _unanswered = cloud.on(Op::Create).of("late").afterwards().hold()?;
        team.plane.apply(&team.thing("late", "own")).await?;
        cloud.made("late").await?;

        namespace.delete().await?;
        team.delete_usages().await?;
        secret.delete().await?;
        input.delete_and_wait().await?;
        team.plane.secret("team", "thing-0").delete_and_wait().await?;
        team.await_verdicts().await?;
        assert!(is_held(&secret.get().await?));
        config.delete().await?;

        stack.restart().await?;
        let team = Team { plane: &stack.plane, cloud: &cloud, name: "team" };
        team.await_verdicts().await?;
        assert!(is_held(&secret.get().await?));
        assert_eq!(condition(&config.get().await?, "Terminating")["reason"], "InUse");
        assert_eq!(cloud.things()?.len(), 7);

        let _collectors = stack.plane.start_collectors().await?;
        namespace.gone().await?;
        assert_eq!(cloud.things()?, [] as [Json; 0]);
        assert_eq!((cloud.count(Op::Create)?, cloud.count(Op::Delete)?), (7, 7));
        assert!(stack.plane.state_of(&things[0]).await?.is_empty());
        Ok(())
    });
}

#[test]
fn a_secret_is_held_while_a_config_in_use_names_it_and_can_be_rotated_all_along() {
    run(async {
        let (mut stack, cloud) = (start(&["--trust-namespaces"]).await?, Cloud::new()?);
        let team = Team { plane: &stack.plane, cloud: &cloud, name: "team" };
        let ((_, secret), other) = (team.set_up().await?, team.secret("other").await?);
        team.plane.apply(&team.config("one", "credentials")).await?;
        let two = team.plane.apply(&team.config("two", "credentials")).await?;
        team.await_verdicts().await?;
        assert!(!is_held(&secret.get().await?), "nothing uses it yet");
        let a = team.settle(&team.thing("a", "one")).await?;
        let b = team.settle(&team.thing("b", "two")).await?;
        assert!(is_held(&secret.get().await?));

        // A delete that the cloud refuses is a common reason to rotate.
        cloud.on(Op::Delete).always().deny("expired")?;
        a.delete().await?;
        a.failing("expired").await?;
        secret.delete_and_wait().await?;
        b.failing("Secret team/credentials does not exist").await?;
        cloud.heal()?;
        team.secret("credentials").await?;
        a.gone().await?;
        b.settled().await?;
        team.delete_usages().await?;
        team.await_verdicts().await?;
        assert!(is_held(&secret.get().await?), "the other ProviderConfig is still in use");

        stack.process.kill().await?;
        let foreign = "other.example.org/credentials-in-use";
        secret.patch(json!({"metadata": {"finalizers": [HOLD, foreign]}})).await?;
        team.plane.apply(&team.config("two", "other")).await?;
        stack.process = stack.controller.start(&stack.plane).await?;
        let released = secret.wait("to be let go", |secret| !is_held(secret)).await?;
        assert_eq!(released["metadata"]["finalizers"], json!([foreign]));
        other.wait("to be held", is_held).await?;

        // This is the order of `kubectl delete -f` for a folder that begins with the Secret.
        other.delete().await?;
        two.delete().await?;
        two.event("Secret team/other is deleted, but stays").await?;
        b.delete_and_wait().await?;
        other.gone().await?;
        two.gone().await?;
        assert_eq!(cloud.things()?, [] as [Json; 0]);
        Ok(())
    });
}

#[test]
fn a_secret_outlasts_its_namespace_for_users_elsewhere_and_those_of_the_whole_family() {
    run(async {
        let (stack, cloud) = (start(&["--trust-namespaces"]).await?, Cloud::new()?);
        let team = Team { plane: &stack.plane, cloud: &cloud, name: "keys" };
        let (namespace, secret) = team.set_up().await?;
        let mut config = team.config("shared", "credentials");
        (config["kind"], config["metadata"]) =
            ("ClusterProviderConfig".into(), json!({"name": "shared"}));
        let config = team.plane.apply(&config).await?;
        let shared = json!({"kind": "ClusterProviderConfig", "name": "shared"});
        let elsewhere = Team { name: "default", ..team };
        let thing = elsewhere.thing("a", "").spec("providerConfigRef", shared.clone());
        let thing = team.settle(&thing).await?;
        let sibling = sibling(team.plane, shared).await?;

        let _collectors = stack.plane.start_collectors().await?;
        namespace.delete().await?;
        config.event("Secret keys/credentials is deleted, but stays").await?;
        thing.edit(json!({"size": 2})).await?;
        eventually("the update", async || holds(cloud.thing("a")?["size"] == 2)).await?;
        thing.delete_and_wait().await?;
        assert_eq!(cloud.things()?, [] as [Json; 0]);

        config.delete().await?;
        config.wait("to have no usage", |config| config["status"]["users"] == 0).await?;
        team.await_verdicts().await?;
        assert!(is_held(&secret.get().await?));
        assert_eq!(condition(&config.get().await?, "Terminating")["reason"], "InUse");

        sibling.delete_and_wait().await?;
        team.await_verdicts().await?;
        config.gone().await?;
        namespace.gone().await
    });
}

/// A resource of a kind that another provider of the family serves. Its usage is gone already.
async fn sibling(plane: &ControlPlane, config: Json) -> Result<Object> {
    let group = "more.test.m.jetbridge.io";
    let schema = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    let crd = json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("gadgets.{group}")},
        "spec": {
            "group": group, "scope": "Namespaced", "names": {"kind": "Gadget", "plural": "gadgets"},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": schema}}],
        },
    });
    let file = plane.folder().join("gadgets.yaml");
    std::fs::write(&file, crd.to_string())?;
    plane.install(&file).await?;
    let gadget = json!({
        "apiVersion": format!("{group}/v1"), "kind": "Gadget",
        "metadata": {"namespace": "default", "name": "gadget"}, "spec": {"forProvider": {}, "providerConfigRef": config},
    });
    plane.apply(&gadget).await
}
