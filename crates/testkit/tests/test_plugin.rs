//! Cargo builds a package's binary only for its integration tests, so this file also serves every
//! other test that uses the plugin.
#![cfg(test)]

use std::path::Path;

use jetbridge_testkit::test_plugin;

#[tokio::test]
async fn other_tests_find_the_plugin_and_it_has_the_documented_schema() -> anyhow::Result<()> {
    let binary = test_plugin::binary()?;
    let built = Path::new(env!("CARGO_BIN_EXE_terraform-provider-test"));
    assert_eq!(binary.canonicalize()?, built.canonicalize()?);

    let schema = jetbridge_plugin::fetch_schema(&binary).await?;
    let thing = &schema.resources["test_thing"];
    let fields = &thing.block.fields;
    assert_eq!(
        Vec::from_iter(fields.keys()),
        ["id", "name", "password", "rules", "size", "tags", "zone"]
    );
    assert!(fields["password"].sensitive && !fields["id"].is_argument() && thing.list.is_some());
    Ok(())
}
