//! What a `Plugin` makes of a process that misbehaves, with the test plugin and no API server.
#![cfg(test)]

mod answers;
mod confinement;
mod ends;
mod patience;
mod rig;
mod starts;
