//! Creates a VPC and a subnet through the generated Rust types, and waits until they are ready.
//!
//! Start `cargo xtask demo --keep`, set `KUBECONFIG` as it says, and run
//! `cargo run --package jetbridge --example typed_network`.

use std::{fmt::Debug, time::Duration};

use anyhow::{Context, Result};
use aws_apis::{
    common::Managed,
    ec2::{
        subnet::{self, Subnet},
        vpc::{self, VPC},
    },
};
use k8s_openapi::{
    NamespaceResourceScope,
    serde::{Serialize, de::DeserializeOwned},
};
use kube::{
    Api, Client, Resource, ResourceExt,
    api::{Patch, PatchParams},
};
use kube_runtime::wait::await_condition;

const REGION: &str = "us-east-1";
const PATIENCE: Duration = Duration::from_secs(240);

#[tokio::main]
async fn main() -> Result<()> {
    let (vpc, subnet) = create_network(Client::try_default().await?).await?;
    println!("VPC {}", vpc.external_name().unwrap_or_default());
    println!("subnet {}", subnet.external_name().unwrap_or_default());
    Ok(())
}

pub async fn create_network(client: Client) -> Result<(VPC, Subnet)> {
    let vpc = vpc::Parameters {
        region: Some(REGION.into()),
        cidr_block: Some("10.42.0.0/16".into()),
        ..Default::default()
    };
    let subnet = subnet::Parameters {
        region: Some(REGION.into()),
        cidr_block: Some("10.42.1.0/24".into()),
        vpc_id_ref: Some("typed".into()),
        ..Default::default()
    };
    tokio::try_join!(
        apply_and_wait(&client, VPC::new("typed", vpc)),
        apply_and_wait(&client, Subnet::new("typed", subnet)),
    )
}

async fn apply_and_wait<K>(client: &Client, resource: K) -> Result<K>
where
    K: Managed + Resource<DynamicType = (), Scope = NamespaceResourceScope>,
    K: Clone + Debug + Serialize + DeserializeOwned + Send + 'static,
{
    let (api, name) = (Api::<K>::default_namespaced(client.clone()), resource.name_any());
    api.patch(&name, &PatchParams::apply("typed-network"), &Patch::Apply(&resource)).await?;
    let is_ready = |seen: Option<&K>| seen.is_some_and(|seen| seen.is_ready() && seen.is_synced());
    let ready = tokio::time::timeout(PATIENCE, await_condition(api, &name, is_ready)).await;
    ready
        .with_context(|| format!("{} {name} is not ready; see kubectl describe", K::KIND))??
        .context("it was deleted")
}
