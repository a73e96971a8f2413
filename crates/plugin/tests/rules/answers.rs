//! Answers, welcome or not, leave the process fit.

use anyhow::Result;
use jetbridge_plugin::Error;
use jetbridge_testkit::Op;
use jetbridge_value::{Block, Diagnostic, Path, Value};
use serde_json::json;

use crate::rig::*;

#[tokio::test]
async fn an_object_lives_its_whole_life() -> Result<()> {
    let rig = Rig::new().await?;
    let (plugin, of) = (rig.start().await?, rig.thing());
    let created = rig.create(&plugin, "a").await?;
    rig.assert_made(&created, "a")?;
    assert_eq!(rig.cloud.thing("a")?["password"], "hunter2");

    let mut config = named("a");
    config.insert("size", 2.into());
    assert_eq!(plugin.plan(of, &created.instance, &config).await?.requires_replace, []);
    let updated = rig.change(&plugin, &created.instance, &config).await?.instance;
    rig.assert_made(&created, "a")?;
    assert_eq!(rig.cloud.thing("a")?["size"], 2);
    assert_eq!(plugin.read(of, &updated).await?.state, updated.state);

    config.insert("zone", "north".into());
    assert_eq!(plugin.plan(of, &updated, &config).await?.requires_replace, [Path::of("zone")]);

    rig.change(&plugin, &updated, &Value::Null).await?;
    assert!(rig.cloud.things()?.is_empty());
    assert!(!plugin.read(of, &updated).await?.exists());
    assert_eq!(rig.cloud.writes()?, [Op::Create, Op::Update, Op::Delete]);
    Ok(())
}

#[tokio::test]
async fn only_the_read_after_an_import_tells_whether_the_object_exists() -> Result<()> {
    let rig = Rig::new().await?;
    let (plugin, of) = (rig.start().await?, rig.thing());
    let id = rig.cloud.put(json!({"name": "a", "size": 3, "password": "hunter2"}))?;
    let found = plugin.read(of, &plugin.import(of, &id).await?).await?.state;
    assert_eq!((found.get("size"), found.get("password")), (&3.into(), &Value::Null));

    rig.cloud.remove(&id)?;
    let imported = plugin.import(of, &id).await?;
    assert!(imported.exists() && !plugin.read(of, &imported).await?.exists());
    Ok(())
}

#[tokio::test]
async fn a_listing_that_breaks_off_gives_its_objects_and_then_its_error() -> Result<()> {
    let rig = Rig::new().await?;
    for name in ["a", "b"] {
        rig.cloud.put(json!({"name": name}))?;
    }
    rig.cloud.on(Op::List).fail("no next page")?;
    let listed = rig.list(&rig.start().await?).await?.into_iter().map(|one| match one {
        Ok(thing) => thing.state.get("name").to_text().unwrap(),
        Err(error) => error.to_string(),
    });
    assert_eq!(Vec::from_iter(listed), ["a", "b", "no next page"]);
    Ok(())
}

#[tokio::test]
async fn a_denial_arrives_as_diagnostics_and_concerns_only_its_object() -> Result<()> {
    let rig = Rig::new().await?;
    let (plugin, of) = (rig.start().await?, rig.thing());
    let (a, b) = (rig.create(&plugin, "a").await?, rig.create(&plugin, "b").await?);
    rig.cloud.on(Op::Read).of("a").always().deny("access denied")?;
    for _ in 0..2 {
        let denied = error(plugin.read(of, &a.instance).await);
        assert!(matches!(denied, Error::Refused(all) if all == [Diagnostic::new("access denied")]));
        assert!(plugin.read(of, &b.instance).await?.exists());
    }
    rig.cloud.heal()?;
    assert!(plugin.read(of, &a.instance).await?.exists() && plugin.is_fit());
    Ok(())
}

#[tokio::test]
async fn a_failed_apply_gives_its_errors_along_with_whatever_it_admits_to() -> Result<()> {
    let rig = Rig::new().await?;
    let plugin = rig.start().await?;
    rig.cloud.on(Op::Create).of("refused").deny("no")?;
    rig.cloud.on(Op::Create).of("hidden").afterwards().deny("no")?;
    rig.cloud.on(Op::Create).of("partial").fail("no")?;
    for (name, in_cloud, in_reply) in
        [("refused", 0, false), ("hidden", 1, false), ("partial", 1, true)]
    {
        let applied = rig.create(&plugin, name).await?;
        assert_eq!(applied.errors, [Diagnostic::new("no")]);
        assert_eq!(
            (rig.cloud.ids(name)?.len(), applied.instance.exists()),
            (in_cloud, in_reply),
            "{name}"
        );
    }
    rig.assert_made(&rig.create(&plugin, "refused").await?, "refused")?;
    assert!(plugin.is_fit());
    Ok(())
}

#[tokio::test]
async fn a_call_that_the_plugin_lacks_is_named() -> Result<()> {
    let rig = Rig::new().await?;
    let plugin = rig.start().await?;
    let lacking = error(plugin.read_data_source("test_account", &Block::default()).await);
    assert!(matches!(lacking, Error::Unimplemented(path) if path.ends_with("/ReadDataSource")));
    assert!(plugin.is_fit());
    Ok(())
}

#[tokio::test]
async fn an_answer_that_is_too_large_fails_its_own_call_only() -> Result<()> {
    let rig = Rig::new().await?;
    let plugin = rig.start().await?;
    let large = rig.create(&plugin, "large").await?.instance;
    let held = rig.cloud.on(Op::Create).of("bystander").afterwards().hold()?;
    let (bystander, read) = tokio::join!(rig.create(&plugin, "bystander"), async {
        held.caught(1).await?;
        let id = large.state.get("id").to_text();
        rig.cloud.put(json!({"id": id, "name": "large", "zone": "x".repeat(64 << 20)}))?;
        let read = plugin.read(rig.thing(), &large).await;
        rig.cloud.remove(&id.unwrap())?;
        held.release().map(|()| read)
    });
    assert!(matches!(error(read?), Error::TooLarge(64)));
    rig.assert_made(&bystander?, "bystander")?;
    assert!(plugin.is_fit() && plugin.crash().is_none());
    Ok(())
}
