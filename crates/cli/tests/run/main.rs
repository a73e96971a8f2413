//! `jetbridge run` on a real API server, with real plugins, and moto for AWS.
#![cfg(test)]

mod adoption;
mod any_plugin;
mod azure;
mod changes;
mod contract;
mod crashes;
mod failures;
mod import;
mod kinds;
mod lifecycles;
mod manuals;
mod plan;
mod postgres;
mod provider_configs;
mod references;
mod replicas;
mod secrets;
mod takeover;
mod world;
