//! The real azurerm plugin under a controller, serving resource groups from the stand-in.

use anyhow::Result;
use jetbridge_testkit::{Azure, Controller, Object, Tools};
use serde_json::{Value as Json, json};

use crate::world::*;

pub struct AzureStack {
    pub stack: Stack,
    pub cloud: Azure,
    pub config: Object,
}

pub fn group_id(name: &str) -> String {
    format!("/subscriptions/{}/resourceGroups/{name}", Azure::ID)
}

impl AzureStack {
    /// `provider` is what `--provider` takes, and `name` is the test's own.
    pub async fn start(name: &str, provider: &str) -> Result<Self> {
        let (cloud, plugin) = (Azure::start().await?, Tools::get()?.plugin("azurerm")?);
        let selection = ["--provider", provider, "--include", "azurerm_resource_group"];
        let controller = Controller::new(BINARY, &plugin)
            .behind(&moto().await?.proxy)
            .env("SSL_CERT_FILE", &cloud.certificate().to_string_lossy());
        let stack = Stack::around(controller, &generate(name, &plugin, &selection), &[]).await?;
        let credentials = json!({"clientId": Azure::ID, "clientSecret": "client-secret", "tenantId": Azure::ID, "subscriptionId": Azure::ID});
        stack.plane.put_secret("default", "azure", "json", &credentials.to_string()).await?;
        let spec = json!({
            "credentials": {"source": "Secret", "secretRef": {"namespace": "default", "name": "azure", "key": "json"}},
            "metadataHost": cloud.host,
        });
        let config = json!({"apiVersion": "azure.m.upbound.io/v1beta1", "kind": "ProviderConfig", "metadata": {"namespace": "default", "name": "default"}, "spec": spec});
        Ok(Self { config: stack.plane.apply(&config).await?, stack, cloud })
    }

    /// Applies a namespaced resource group. One that exists is named as the one to adopt.
    pub async fn group(&self, name: &str, mut for_provider: Json) -> Result<Object> {
        for_provider["location"] = "westeurope".into();
        let manifest = json!({
            "apiVersion": "azure.m.upbound.io/v1beta1", "kind": "ResourceGroup", "metadata": {"namespace": "default", "name": name},
            "spec": {"forProvider": for_provider, "providerConfigRef": {"kind": "ProviderConfig", "name": "default"}},
        });
        let manifest = match self.cloud.get(&group_id(name)) {
            Some(_) => manifest.annotated(EXTERNAL_NAME, name),
            None => manifest,
        };
        self.stack.plane.apply(&manifest).await
    }
}
