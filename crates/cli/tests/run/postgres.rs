//! A plugin whose errors and logs quote passwords, against a real server.

use jetbridge_testkit::{ControlPlane, Controller, Postgres, Tools};
use serde_json::{Value as Json, json};

use crate::world::*;

#[test]
fn no_password_shows_anywhere_though_the_server_quotes_it() {
    run(async {
        let (plane, server) =
            (ControlPlane::start().await?, Postgres::start("marker-admin").await?);
        let (plugin, include) =
            (Tools::peers()?.plugin("postgresql")?, ["--include", "postgresql_role"]);
        plane.install(&generate("postgresql", &plugin, &include).join("crds")).await?;
        let controller = Controller::new(BINARY, &plugin).with(&include).with(&[
            "--debug",
            "--metrics-bind-address",
            "127.0.0.1:0",
        ]);
        let process = controller
            .env("TF_LOG", "trace")
            .with(&["--plugin-env", "TF_LOG"])
            .start(&plane)
            .await?;
        let secret = |name: &str| json!({"namespace": "default", "name": name, "key": "password"});
        plane.put_secret("default", "admin", "password", "marker-wrong").await?;
        plane.put_secret("default", "app", "password", "marker-o'app").await?;
        let configuration = json!({"host": "127.0.0.1", "port": server.port, "username": "admin", "sslmode": "disable", "passwordSecretRef": secret("admin")});
        plane.apply(&json!({"apiVersion": "postgresql.jetbridge.io/v1beta1", "kind": "ProviderConfig", "metadata": {"name": "default"}, "spec": {"configuration": configuration}})).await?;

        // The server quotes a date that it cannot read, and this one is the password.
        let mut manifest = json!({
            "apiVersion": "postgresql.jetbridge.io/v1alpha1", "kind": "Role", "metadata": {"name": "app"},
            "spec": {"forProvider": {"name": "app", "login": true, "validUntil": "marker-o'app", "passwordSecretRef": secret("app")}},
        });
        let role = plane.apply(&manifest).await?;
        let mut shown = vec![role.failing("password authentication failed").await?];
        plane.put_secret("default", "admin", "password", "marker-admin").await?;
        shown.push(role.failing("invalid input syntax for type timestamp").await?);
        assert!(shown[1].contains("(sensitive)"), "{shown:?}");

        manifest["spec"]["forProvider"]["validUntil"] = "infinity".into();
        plane.apply(&manifest).await?.settled().await?;
        role.annotate("jetbridge.io/approval", "All").await?;
        plane.put_secret("default", "app", "password", "marker-next").await?;
        role.failing("waits for approval").await?;
        let status: Json = role.get().await?["status"].clone();
        assert_eq!(
            status["plan"]["changes"],
            json!([{"path": "spec.forProvider.passwordSecretRef", "before": "(sensitive)", "after": "(sensitive)"}])
        );

        let file = plane.folder().join("role.json");
        std::fs::write(&file, manifest.to_string())?;
        let mut plan = tokio::process::Command::new(BINARY);
        plan.env_clear().env("KUBECONFIG", plane.kubeconfig()).env("TF_LOG", "trace");
        let planned =
            plan.args(["plan", "--plugin"]).arg(&plugin).arg("-f").arg(file).output().await?;
        assert_eq!(planned.status.code(), Some(2));

        role.annotate("jetbridge.io/approved-plan", status["plan"]["id"].clone()).await?;
        role.settled().await?;
        assert_eq!(server.query_as("app", "marker-next", "select current_user").await?, "app");
        shown.extend([
            status.to_string(),
            String::from_utf8([planned.stdout, planned.stderr].concat())?,
            process.log(),
            metrics(&process)?,
        ]);
        shown.extend(role.events().await?);
        assert!(shown.iter().all(|text| !text.contains("marker")), "{shown:?}");
        Ok(())
    });
}

#[test]
fn a_declared_account_stops_a_resource_whose_host_changes() {
    run(async {
        let (plane, server) = (ControlPlane::start().await?, Postgres::start("admin").await?);
        let definition = plane.folder().join("postgresql.yaml");
        std::fs::write(&definition, "facts: {host: {argument: host}}\naccount: host\n")?;
        let plugin = Tools::peers()?.plugin("postgresql")?;
        let flags = ["--provider", definition.to_str().unwrap(), "--include", "postgresql_role"];
        plane.install(&generate("postgresql-account", &plugin, &flags).join("crds")).await?;
        let _process = Controller::new(BINARY, &plugin).with(&flags).start(&plane).await?;
        plane.put_secret("default", "admin", "password", "admin").await?;
        let config = |host: &str| {
            let secret = json!({"namespace": "default", "name": "admin", "key": "password"});
            let configuration = json!({"host": host, "port": server.port, "username": "admin", "sslmode": "disable", "passwordSecretRef": secret});
            json!({"apiVersion": "postgresql.jetbridge.io/v1beta1", "kind": "ProviderConfig", "metadata": {"name": "default"}, "spec": {"configuration": configuration}})
        };
        plane.apply(&config("127.0.0.1")).await?;
        let manifest = json!({
            "apiVersion": "postgresql.jetbridge.io/v1alpha1", "kind": "Role", "metadata": {"name": "app"},
            "spec": {"forProvider": {"name": "app"}},
        });
        let role = plane.apply(&manifest).await?;
        role.settled().await?;

        plane.apply(&config("localhost")).await?;
        assert!(role.failing("account 127.0.0.1").await?.contains("account localhost"));
        plane.apply(&config("127.0.0.1")).await?;
        role.settled().await?;
        Ok(())
    });
}

#[test]
fn with_no_definition_another_server_waits_for_approval_and_another_user_does_not() {
    run(async {
        let plane = ControlPlane::start().await?;
        let (staging, production) =
            (Postgres::start("admin").await?, Postgres::start("admin").await?);
        staging.query("create role second superuser login password 'second'").await?;
        production.query("create role app").await?;
        let (plugin, include) =
            (Tools::peers()?.plugin("postgresql")?, ["--include", "postgresql_role"]);
        plane.install(&generate("postgresql-guard", &plugin, &include).join("crds")).await?;
        let _process = Controller::new(BINARY, &plugin).with(&include).start(&plane).await?;
        let configure = async |name: &str, host: &str, port: u16, user: &str| {
            plane.put_secret("default", user, "password", user).await?;
            let secret = json!({"namespace": "default", "name": user, "key": "password"});
            let configuration = json!({"host": host, "port": port, "username": user, "sslmode": "disable", "passwordSecretRef": secret});
            plane.apply(&json!({"apiVersion": "postgresql.jetbridge.io/v1beta1", "kind": "ProviderConfig", "metadata": {"name": name}, "spec": {"configuration": configuration}})).await
        };
        configure("default", "127.0.0.1", staging.port, "admin").await?;
        configure("production", "127.0.0.1", production.port, "admin").await?;
        let manifest = json!({
            "apiVersion": "postgresql.jetbridge.io/v1alpha1", "kind": "Role", "metadata": {"name": "app"},
            "spec": {"forProvider": {"name": "app", "login": true}},
        });
        let role = plane.apply(&manifest).await?;
        role.settled().await?;

        role.patch(json!({"spec": {"providerConfigRef": {"name": "production"}}})).await?;
        role.failing("ProviderConfig default became ProviderConfig production").await?;
        configure("default", "127.0.0.1", production.port, "admin").await?;
        role.patch(json!({"spec": {"providerConfigRef": {"name": "default"}}})).await?;
        role.failing("the setting port of ProviderConfig default changed").await?;
        configure("default", "127.0.0.1", staging.port, "second").await?;
        role.settled().await?;

        configure("default", "localhost", staging.port, "second").await?;
        let message = role.failing("the setting host").await?;
        role.annotate("jetbridge.io/approved-plan", message.rsplit('=').next()).await?;
        role.settled().await?;
        role.delete_and_wait().await?;
        let can_log_in = "select rolcanlogin from pg_roles where rolname = 'app'";
        assert_eq!(
            [staging.query(can_log_in).await?, production.query(can_log_in).await?],
            ["", "f"]
        );
        Ok(())
    });
}
