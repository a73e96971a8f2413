//! DynamoDB tables, whose one item shows whether a table was deleted and made again.

use anyhow::Result;
use jetbridge_testkit::Account;
use serde_json::{Value as Json, json};

pub const TYPE: &str = "aws_dynamodb_table";
pub const KEY: &str = "id";

pub struct Table<'a> {
    pub cloud: &'a Account,
    pub name: &'a str,
}

/// `author` goes into a tag, which shows whose spec the table follows.
pub fn manifest(namespace: Option<&str>, name: &str, author: &str) -> Json {
    let (version, metadata) = match namespace {
        Some(namespace) => ("m.upbound.io/v1beta1", json!({"namespace": namespace, "name": name})),
        None => ("upbound.io/v1beta2", json!({"name": name})),
    };
    let fields = json!({
        "region": "us-east-1", "billingMode": "PAY_PER_REQUEST", "tags": {"author": author},
        "hashKey": KEY, "attribute": [{"name": KEY, "type": "S"}],
    });
    let mut manifest = json!({
        "apiVersion": format!("dynamodb.aws.{version}"), "kind": "Table", "metadata": metadata,
        "spec": {"forProvider": fields},
    });
    manifest["metadata"]["annotations"]["jetbridge.io/replacement"] = "DeleteFirst".into();
    manifest
}

impl Table<'_> {
    /// Returns `None` if there is no such table.
    async fn call(&self, action: &str, mut request: Json) -> Result<Option<Json>> {
        request["TableName"] = self.name.into();
        match self.cloud.json("dynamodb", action, request).await {
            Err(error) if error.to_string().contains("ResourceNotFoundException") => Ok(None),
            answer => answer.map(Some),
        }
    }

    /// It gets its item too.
    pub async fn make_by_hand(&self, key: &str, author: &str) -> Result<()> {
        let table = json!({
            "BillingMode": "PAY_PER_REQUEST", "Tags": [{"Key": "author", "Value": author}],
            "KeySchema": [{"AttributeName": key, "KeyType": "HASH"}],
            "AttributeDefinitions": [{"AttributeName": key, "AttributeType": "S"}],
        });
        self.call("CreateTable", table).await?;
        self.put_item(key).await
    }

    pub async fn put_item(&self, key: &str) -> Result<()> {
        self.call("PutItem", json!({"Item": {key: {"S": "precious"}}})).await.map(drop)
    }

    /// The number of its items and its author, or `None` if there is no such table.
    pub async fn contents(&self) -> Result<Option<(u64, String)>> {
        let Some(scan) = self.call("Scan", json!({})).await? else { return Ok(None) };
        let Account { region, id, .. } = self.cloud;
        let arn = format!("arn:aws:dynamodb:{region}:{id}:table/{}", self.name);
        let tags = self.call("ListTagsOfResource", json!({"ResourceArn": arn})).await?;
        let mut tags = tags.iter().flat_map(|tags| tags["Tags"].as_array()).flatten();
        // moto keeps a tag's earlier values in front of its present one.
        let author = tags.rfind(|tag| tag["Key"] == "author").and_then(|tag| tag["Value"].as_str());
        Ok(Some((scan["Count"].as_u64().unwrap_or_default(), author.unwrap_or_default().into())))
    }
}
