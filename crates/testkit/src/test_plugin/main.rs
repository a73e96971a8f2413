#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    jetbridge_testkit::test_plugin::serve().await
}
