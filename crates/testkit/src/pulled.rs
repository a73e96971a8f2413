//! A package as Crossplane and a node see it, pulled by tools that share no code with jetbridge.

use std::{fs, os::unix::fs::PermissionsExt, path::PathBuf};

use anyhow::{Context, Result, bail};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::{Cluster, ControlPlane, OciRegistry, Workload};

const NAMESPACE: &str = "crossplane-system";

pub struct Pulled {
    pub manifest: Json,
    /// The image's configuration.
    pub config: Json,
    /// The documents of `package.yaml`, as text.
    pub documents: Vec<String>,
    /// Not under the checkout, where the path of a socket may be too long.
    pub(crate) folder: TempDir,
}

impl Pulled {
    pub fn from(registry: &OciRegistry, reference: &str) -> Result<Self> {
        let manifest: Json = serde_json::from_str(&registry.crane(&["manifest", reference])?)?;
        let layers = manifest["layers"].as_array().into_iter().flatten();
        let bases: Vec<_> =
            layers.filter(|it| it["annotations"]["io.crossplane.xpkg"] == "base").collect();
        let [base] = bases[..] else { bail!("{reference} has {} base layers", bases.len()) };
        let blob = format!("{reference}@{}", base["digest"].as_str().unwrap_or_default());
        let stream = registry.shell(r#"crane blob "$1" | tar -xzO package.yaml"#, &[&blob])?;
        let pulled = Self {
            config: serde_json::from_str(&registry.crane(&["config", reference])?)?,
            documents: String::from_utf8(stream)?.split("\n---\n").map(str::to_owned).collect(),
            folder: TempDir::new()?,
            manifest,
        };
        let root = pulled.root();
        fs::create_dir(&root)?;
        fs::set_permissions(&root, fs::Permissions::from_mode(0o755))?;
        registry.shell(
            r#"crane export "$1" - | tar -xpC "$2""#,
            &[reference, &root.to_string_lossy()],
        )?;
        Ok(pulled)
    }

    /// The unpacked file system.
    pub fn root(&self) -> PathBuf {
        self.folder.path().join("root")
    }

    /// The package's own `Provider`.
    pub fn meta(&self) -> Result<Json> {
        Ok(serde_saphyr::from_str(self.documents.first().context("package.yaml is empty")?)?)
    }

    /// Writes the CRDs whose names `wanted` accepts into `folder`.
    pub fn save_crds(&self, folder: &std::path::Path, wanted: impl Fn(&str) -> bool) -> Result<()> {
        fs::create_dir_all(folder)?;
        for document in self.documents.iter().skip(1) {
            // Parsing all of AWS to learn the names would take minutes.
            let name = document.lines().find_map(|line| line.strip_prefix("  name: "));
            if let Some(name) = name.filter(|name| wanted(name)) {
                fs::write(folder.join(format!("{name}.yaml")), document)?;
            }
        }
        Ok(())
    }
}

impl ControlPlane {
    /// Does Crossplane's part for the CRDs in `folder`, and returns how it would run the provider.
    pub async fn install_provider(&self, name: &str, folder: &std::path::Path) -> Result<Workload> {
        self.install(folder).await?;
        let crds = Cluster::read(folder)?;
        let role = crds.iter().filter_map(|crd| crd["spec"]["group"].as_str()).min();
        let (revision, rbac) = (format!("{name}-0123456789ab"), "rbac.authorization.k8s.io");
        self.namespace(NAMESPACE).await?;
        let account = json!({"name": revision, "namespace": NAMESPACE});
        self.apply(&json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": account}))
            .await?;
        let binding = json!({
            "apiVersion": format!("{rbac}/v1"), "kind": "ClusterRoleBinding", "metadata": {"name": revision},
            "roleRef": {"apiGroup": rbac, "kind": "ClusterRole", "name": role},
            "subjects": [{"kind": "ServiceAccount", "name": revision, "namespace": NAMESPACE}],
        });
        self.apply(&binding).await?;
        let environment = [
            ("POD_NAMESPACE", NAMESPACE),
            ("PROVIDER_NAME", name),
            ("REVISION_NAME", &revision),
            ("REVISION_UID", "6f1f2a52-0c0e-4a55-9d53-0123456789ab"),
            ("TLS_CLIENT_CERTS_DIR", "/tls/client"),
            ("TLS_SERVER_CERTS_DIR", "/tls/server"),
            ("WEBHOOK_TLS_CERT_DIR", "/tls/server"),
        ];
        Ok(Workload {
            environment: environment.map(|(name, value)| format!("{name}={value}")).into(),
            namespace: NAMESPACE.into(),
            service_account: revision,
            ..Workload::default()
        })
    }
}
