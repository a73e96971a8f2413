//! The lifecycle in a world that is in memory, and in which anything can go wrong.
#![cfg(test)]

mod absence;
mod baseline;
mod case;
mod conditions;
mod cost;
mod creates;
mod damping;
mod dependants;
mod drift;
mod envelope;
mod guards;
mod inputs;
mod kinds;
mod managers;
mod mishaps;
mod passes;
mod provenance;
mod replacements;
mod replica;
mod restores;
mod rivals;
mod tag_policy;
mod world;
