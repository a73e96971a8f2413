//! What operators get wrong, played while the kills go on. Each is judged by what the cloud holds.

use anyhow::Result;
use jetbridge_testkit::{Account, Call, Fault, Object, condition};
use serde_json::{Value as Json, json};
use tokio::sync::mpsc::UnboundedReceiver;

use super::{
    site::{
        EXTERNAL_NAME, NAMESPACES, REQUESTED, Site, asks_for_person, is_settled, provider_config,
    },
    table::{self, KEY, Table},
    tally::Harm,
};

#[derive(Clone, Copy)]
pub enum Mistake {
    NameTaken { forces_replacement: bool },
    TwoNamespaces,
    Rename { into_namespace: bool },
    FalseAbsence { denials: usize },
    WrongAccount { has_namesake: bool },
}

impl Mistake {
    pub const ALL: [Self; 9] = [
        Self::Rename { into_namespace: false },
        Self::NameTaken { forces_replacement: false },
        Self::WrongAccount { has_namesake: true },
        Self::FalseAbsence { denials: 2 },
        Self::TwoNamespaces,
        Self::Rename { into_namespace: true },
        Self::NameTaken { forces_replacement: true },
        Self::WrongAccount { has_namesake: false },
        Self::FalseAbsence { denials: 1 },
    ];

    fn label(self) -> &'static str {
        match self {
            Self::NameTaken { .. } => "mistakes: a stranger's table has the name",
            Self::TwoNamespaces => "mistakes: two namespaces lead to one table",
            Self::Rename { .. } => "mistakes: a resource is renamed or moved",
            Self::FalseAbsence { .. } => "mistakes: the cloud denies a VPC",
            Self::WrongAccount { .. } => "mistakes: a ProviderConfig leads to another account",
        }
    }
}

/// Makes the round's mistake of this number, once there have been so many kills.
pub async fn make(site: &Site<'_>, number: usize, after_kills: usize) {
    let is_due = |kills: &Option<usize>| kills.is_none_or(|kills| kills >= after_kills);
    site.kills.subscribe().wait_for(is_due).await.ok();
    let turn = number + site.round - 1;
    let mistake = Mistake::ALL[turn % Mistake::ALL.len()];
    let play = Play { site, name: format!("mistake-{:04}-{number:04}", site.round) };
    let played = match mistake {
        Mistake::NameTaken { forces_replacement } => play.name_taken(forces_replacement).await,
        Mistake::TwoNamespaces => play.two_namespaces().await,
        Mistake::Rename { into_namespace } => play.rename(into_namespace, turn % 2 == 1).await,
        Mistake::FalseAbsence { denials } => play.false_absence(denials).await,
        Mistake::WrongAccount { has_namesake } => play.wrong_account(has_namesake).await,
    };
    site.tally.count(mistake.label(), 1);
    if let Err(error) = played.map_err(|error| format!("{}: {error:#}", mistake.label())) {
        play.found(if asks_for_person(&error) { Harm::Waiting } else { Harm::Stuck }, error);
    }
}

struct Play<'a> {
    site: &'a Site<'a>,
    /// Of the object, and of the first resource for it.
    name: String,
}

/// Whether a pass has seen the object, and has made up its mind whose it is.
fn has_verdict(resource: &Json) -> bool {
    !condition(resource, "Owned").is_null()
}

fn listen(account: &Account) -> UnboundedReceiver<Call> {
    account.proxy.listen(&account.access_key)
}

impl Play<'_> {
    fn found(&self, harm: Harm, detail: String) {
        self.site.tally.found(harm, &self.name, detail)
    }

    fn table<'a>(&'a self, cloud: &'a Account) -> Table<'a> {
        Table { cloud, name: &self.name }
    }

    /// Has a resource make the table, and puts the item in.
    async fn own_table(&self, manifest: &Json) -> Result<Object> {
        let resource = self.site.apply(manifest).await?;
        self.site.wait(&resource, is_settled).await?;
        self.table(&self.site.cloud).put_item(KEY).await.map(|()| resource)
    }

    /// The table has its item and follows the spec of `author`, or with `None` does not exist.
    async fn expect(
        &self,
        cloud: &Account,
        author: Option<&str>,
        harm: Harm,
        when: &str,
    ) -> Result<()> {
        let (held, wanted) = (self.table(cloud).contents().await?, author.map(|by| (1, by.into())));
        if held != wanted {
            self.found(harm, format!("{when}, its items and author are {held:?}, not {wanted:?}"));
        }
        Ok(())
    }

    /// The table is whole, and has had no write since `calls` began.
    async fn expect_untouched(
        &self,
        (cloud, mut calls): (&Account, UnboundedReceiver<Call>),
        author: &str,
        when: &str,
    ) -> Result<()> {
        let calls = std::iter::from_fn(|| calls.try_recv().ok());
        let writes = calls.filter(|call| call.is_write() && call.body.contains(&self.name));
        let writes: Vec<String> = writes.map(|call| call.action).collect();
        if writes.is_empty() {
            return self.expect(cloud, Some(author), Harm::Stranger, when).await;
        }
        self.found(Harm::Stranger, format!("{when}, the table has had the writes {writes:?}"));
        Ok(())
    }

    /// The table goes with its last resource.
    async fn clear_away(&self, resource: &Object) -> Result<()> {
        self.site.remove(resource).await?;
        self.expect(&self.site.cloud, None, Harm::Leaked, "after its last resource").await
    }

    async fn name_taken(&self, forces_replacement: bool) -> Result<()> {
        let Site { cloud, .. } = self.site;
        let key = if forces_replacement { "another" } else { KEY };
        self.table(cloud).make_by_hand(key, "anyone").await?;
        let calls = listen(cloud);
        let resource = self.site.apply(&table::manifest(None, &self.name, "anyone")).await?;
        self.site.wait(&resource, has_verdict).await?;
        self.site.remove(&resource).await?;
        self.expect_untouched((cloud, calls), "anyone", "after a resource of its name").await
    }

    async fn two_namespaces(&self) -> Result<()> {
        let [first, later] = NAMESPACES.map(|own| table::manifest(Some(own), &self.name, own));
        let (first, cloud) = (self.own_table(&first).await?, &self.site.cloud);
        let calls = listen(cloud);
        let later = self.site.apply(&later).await?;
        self.site.wait(&later, has_verdict).await?;
        self.site.remove(&later).await?;
        let when = "after another namespace's resource";
        self.expect_untouched((cloud, calls), NAMESPACES[0], when).await?;
        self.clear_away(&first).await
    }

    /// A tool that prunes `at_once` gives the controller no time to see the new resource first.
    async fn rename(&self, into_namespace: bool, at_once: bool) -> Result<()> {
        let old = self.own_table(&table::manifest(None, &self.name, "old")).await?;
        let (namespace, name) =
            (into_namespace.then_some(NAMESPACES[0]), format!("{}-new", self.name));
        let renamed = |author| {
            let mut manifest = table::manifest(namespace, &name, author);
            manifest["metadata"]["annotations"][EXTERNAL_NAME] = self.name.as_str().into();
            manifest
        };
        let new = self.site.apply(&renamed("old")).await?;
        if !at_once {
            self.site.wait(&new, has_verdict).await?;
        }
        self.site.remove(&old).await?;
        self.site.apply(&renamed("new")).await?;
        self.site.wait(&new, is_settled).await?;
        let when = format!("after a rename (into {namespace:?}, pruned at once: {at_once})");
        self.expect(&self.site.cloud, Some("new"), Harm::Lost, &when).await?;
        self.clear_away(&new).await
    }

    async fn false_absence(&self, denials: usize) -> Result<()> {
        let (site, cloud, cidr) = (self.site, &self.site.cloud, "172.16.0.0/16");
        // It is adopted, since any absence just after a create is doubted anyway.
        let id = cloud.create_vpc(cidr).await?;
        let vpc = json!({
            "apiVersion": "ec2.aws.upbound.io/v1beta1", "kind": "VPC",
            "metadata": {"name": self.name, "annotations": {EXTERNAL_NAME: id}},
            "spec": {"forProvider": {"region": cloud.region, "cidrBlock": cidr, "tags": {"Name": self.name}}},
        });
        let vpc = site.apply(&vpc).await?;
        site.wait(&vpc, is_settled).await?;
        let deny = || {
            let denial = Fault::Reject("InvalidVpcID.NotFound");
            cloud.proxy.inject_about(&cloud.access_key, "DescribeVpcs", &id, denials, denial);
        };
        let named = format!("DescribeVpcs&Filter.1.Name=tag:Name&Filter.1.Value.1={}", self.name);

        deny();
        // Only a pass whose read got past the denials can leave it settled.
        site.until(async || vpc.annotate(REQUESTED, "denied").await).await?;
        let is_over =
            |vpc: &Json| vpc["status"]["lastHandledReconcileAt"] == "denied" && is_settled(vpc);
        site.wait(&vpc, is_over).await?;
        let held = cloud.values("ec2", &named, "vpcId").await?;
        if held != [&*id] {
            let harm = if held.len() > 1 { Harm::Doubled } else { Harm::Lost };
            self.found(harm, format!("after {denials} denials of {id}, the cloud holds {held:?}"));
        }

        // If it stays, the account will not be empty at the end.
        deny();
        site.remove(&vpc).await
    }

    async fn wrong_account(&self, has_namesake: bool) -> Result<()> {
        let Site { cloud, other, .. } = self.site;
        if has_namesake {
            self.table(other).make_by_hand(KEY, "anyone").await?;
        }
        let (calls, config) = (listen(other), provider_config(&self.name, cloud));
        self.site.apply(&config).await?;
        let mut manifest = table::manifest(None, &self.name, "before");
        manifest["spec"]["providerConfigRef"] = json!({"name": self.name});
        let resource = self.own_table(&manifest).await?;

        self.site.apply(&provider_config(&self.name, other)).await?;
        manifest["spec"]["forProvider"]["tags"]["author"] = "meanwhile".into();
        self.site.apply(&manifest).await?;
        // The message names the account, and so does the status of a table that was taken there.
        self.site.wait(&resource, |table| table["status"].to_string().contains(&other.id)).await?;
        let config = self.site.apply(&config).await?;
        self.site.wait(&resource, is_settled).await?;

        self.expect(cloud, Some("meanwhile"), Harm::Lost, "back in its account").await?;
        self.clear_away(&resource).await?;
        let when = "in the other account";
        match has_namesake {
            true => self.expect_untouched((other, calls), "anyone", when).await?,
            false => self.expect(other, None, Harm::Doubled, when).await?,
        }
        self.site.remove(&config).await
    }
}
