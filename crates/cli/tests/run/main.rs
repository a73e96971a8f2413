//! `jetbridge run` on a real API server, with real plugins, and moto for AWS. The tests in
//! `cued` have the test plugin instead.
#![cfg(test)]

mod adoption;
mod any_plugin;
mod azure;
mod azure_stack;
mod backup;
mod changes;
mod confinement;
mod contract;
mod crashes;
mod cued;
mod dependants;
mod drift;
mod failures;
mod fairness;
mod import;
mod kinds;
mod lifecycles;
mod manuals;
mod ownership;
mod plan;
mod polls;
mod postgres;
mod provider_configs;
mod references;
mod replicas;
mod secrets;
mod shards;
mod tags;
mod takeover;
mod teardown;
mod timeouts;
mod truth;
mod world;
