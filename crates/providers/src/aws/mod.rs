mod config;
mod credentials;
mod replicas;
mod schema;

pub use config::Config;
pub use replicas::SecretReplicas;
