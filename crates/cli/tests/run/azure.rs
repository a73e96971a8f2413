//! The real azurerm plugin against a stand-in for Azure's API.

use jetbridge_testkit::{Azure, ControlPlane, Controller, Tools, condition};
use serde_json::{Value as Json, json};

use crate::world::*;

fn manifest(api_version: &str, kind: &str, name: &str, for_provider: Json) -> Json {
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": {"forProvider": for_provider}})
}

#[test]
fn a_network_is_observed_and_another_lives_its_whole_life() {
    run(async {
        let (plane, azure, plugin) =
            (ControlPlane::start().await?, Azure::start().await?, Tools::get()?.plugin("azurerm")?);
        let selection =
            ["--provider", "azure", "--include", "azurerm_{resource_group,virtual_network}"];
        plane.install(&generate("azure", &plugin, &selection).join("crds")).await?;
        let controller = Controller::new(BINARY, &plugin)
            .with(&selection)
            .with(&["--poll", "10h"])
            .behind(&moto().await?.proxy);
        let _process = controller
            .env("SSL_CERT_FILE", &azure.certificate().to_string_lossy())
            .start(&plane)
            .await?;
        let credentials = json!({"clientId": Azure::ID, "clientSecret": "client-secret", "tenantId": Azure::ID, "subscriptionId": Azure::ID});
        plane.put_secret("default", "azure", "json", &credentials.to_string()).await?;
        let spec = json!({
            "credentials": {"source": "Secret", "secretRef": {"namespace": "default", "name": "azure", "key": "json"}},
            "metadataHost": azure.host, "features": {"resourceGroup": {"preventDeletionIfContainsResources": true}},
        });
        plane.apply(&json!({"apiVersion": "azure.upbound.io/v1beta1", "kind": "ProviderConfig", "metadata": {"name": "default"}, "spec": spec})).await?;

        let group_id = |group: &str| format!("/subscriptions/{}/resourceGroups/{group}", Azure::ID);
        let network_id = |group: &str, name: &str| {
            format!("{}/providers/Microsoft.Network/virtualNetworks/{name}", group_id(group))
        };
        let network = |name, for_provider| {
            manifest("network.azure.upbound.io/v1beta2", "VirtualNetwork", name, for_provider)
        };
        azure.put(&network_id("theirs", "hub"), json!({"location": "westeurope", "properties": {"addressSpace": {"addressPrefixes": ["10.0.0.0/16"]}}}));
        let observed = plane
            .apply(&network("observed", json!({"resourceGroupName": "theirs"})).observing("hub"))
            .await?;
        let first = observed.wait("to have a status", |seen| !seen["status"].is_null()).await?;
        assert_eq!(condition(&first, "Ready")["status"], "True", "{first}");
        assert_eq!(first["status"]["atProvider"]["addressSpace"], json!(["10.0.0.0/16"]));
        observed.delete_and_wait().await?;
        let incomplete = plane.apply(&network("incomplete", json!({})).observing("hub")).await?;
        incomplete
            .failing("spec.forProvider.resourceGroupName: is needed to work out the ID")
            .await?;
        assert!(azure.writes().is_empty());

        let group = plane
            .apply(&manifest(
                "azure.upbound.io/v1beta1",
                "ResourceGroup",
                "ours",
                json!({"location": "West Europe"}),
            ))
            .await?;
        let spec = json!({"resourceGroupNameRef": {"name": "ours"}, "location": "West Europe", "addressSpace": ["10.1.0.0/16"]});
        let spoke = plane.apply(&network("spoke", spec)).await?;
        for (resource, id) in [(&spoke, network_id("ours", "spoke")), (&group, group_id("ours"))] {
            resource.settled().await?;
            resource.edit(json!({"tags": {"stage": "changed"}})).await?;
            resource.settled().await?;
            assert_eq!(azure.get(&id).unwrap()["tags"], json!({"stage": "changed"}));
            let writes = azure.writes();
            resource.reconcile().await?;
            assert_eq!(azure.writes(), writes);
            resource.delete_and_wait().await?;
            assert!(azure.get(&id).is_none());
        }
        Ok(())
    });
}
