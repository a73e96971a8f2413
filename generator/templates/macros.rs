//! What every kind's module expands.

/// Declares one kind in one scope, from the `Parameters` and `Observation` of the calling module.
/// `kube::Resource` comes with the two `k8s_openapi` traits.
#[allow(unused_macros)]
macro_rules! resource {
    ($(#[$doc:meta])* $name:ident, $spec:ident, $scope:ident, $group:literal, $version:literal, $kind:literal, $plural:literal) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Default, PartialEq, serde::Deserialize)]
        pub struct $name {
            /// Name, labels, annotations and the like.
            pub metadata: common::ObjectMeta,
            /// What is wanted.
            pub spec: common::$spec<Parameters>,
            /// What the controller last saw.
            pub status: Option<common::Status<Observation>>,
        }

        impl $name {
            /// A resource with the default policies and ProviderConfig.
            pub fn new(name: &str, for_provider: Parameters) -> Self {
                Self {
                    metadata: common::ObjectMeta { name: Some(name.to_owned()), ..Default::default() },
                    spec: common::$spec { for_provider, ..Default::default() },
                    status: None,
                }
            }
        }

        impl k8s_openapi::Resource for $name {
            const API_VERSION: &'static str = concat!($group, "/", $version);
            const GROUP: &'static str = $group;
            const KIND: &'static str = $kind;
            const VERSION: &'static str = $version;
            const URL_PATH_SEGMENT: &'static str = $plural;
            type Scope = k8s_openapi::$scope;
        }

        impl k8s_openapi::Metadata for $name {
            type Ty = common::ObjectMeta;

            fn metadata(&self) -> &Self::Ty {
                &self.metadata
            }

            fn metadata_mut(&mut self) -> &mut Self::Ty {
                &mut self.metadata
            }
        }

        impl common::Managed for $name {
            type Observation = Observation;

            fn status(&self) -> Option<&common::Status<Observation>> {
                self.status.as_ref()
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                use serde::ser::SerializeMap;
                let mut map = serializer.serialize_map(None)?;
                map.serialize_entry("apiVersion", concat!($group, "/", $version))?;
                map.serialize_entry("kind", $kind)?;
                map.serialize_entry("metadata", &self.metadata)?;
                map.serialize_entry("spec", &self.spec)?;
                if let Some(status) = &self.status {
                    map.serialize_entry("status", status)?;
                }
                map.end()
            }
        }
    };
}
