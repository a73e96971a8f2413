//! The resources that had a call under way when a plugin process crashed, and their turns apart.
//!
//! A suspect's pass runs in a cell: a process that serves no other resource meanwhile. There are only
//! a few cells, so suspects cannot fill the pool. One that finds none free holds up no lane: its pass
//! fails, and it is woken in its turn.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use jetbridge_lifecycle::{Resource, condition};
use jetbridge_plugin::ProcessKey;
use parking_lot::Mutex;
use sha2::{Digest, Sha256};

use crate::catalog::Key;

/// Of this many places in the pool, one may be a cell.
const PLACES_PER_CELL: usize = 4;
/// These stand around the name of the call. A restarted controller knows its suspects by them.
const SENTENCE: [&str; 2] = ["it is kept apart until its ", " call goes well"];

pub struct Suspects(Mutex<State>);

struct State {
    suspects: HashMap<Key, Suspect>,
    free_cells: BTreeSet<usize>,
    line: VecDeque<Key>,
    /// These have been woken in their turn, and have yet to ask for a cell.
    called: HashSet<Key>,
}

struct Suspect {
    /// The call that was under way.
    call: String,
    /// A pass since then has had a good answer to every call, but did not make that one.
    has_passed: bool,
}

/// Dropping it frees the cell.
pub struct Cell<'a> {
    suspects: &'a Suspects,
    number: usize,
}

/// What a suspect's status says of it.
pub fn sentence(call: &str) -> String {
    SENTENCE.join(call)
}

fn call_in_status(resource: &Resource) -> Option<&str> {
    let message = condition(resource.status(), "Synced")["message"].as_str()?;
    Some(message.rsplit_once(SENTENCE[0])?.1.split_once(SENTENCE[1])?.0)
}

fn is_at_rest(resource: &Resource) -> bool {
    ["Synced", "UpToDate"].iter().all(|kind| condition(resource.status(), kind)["status"] == "True")
}

impl Suspects {
    pub fn new(places: usize) -> Self {
        let free_cells = (0..(places / PLACES_PER_CELL).max(1)).collect();
        let (suspects, line, called) = Default::default();
        Self(Mutex::new(State { suspects, free_cells, line, called }))
    }

    pub fn add(&self, key: Key, call: &str) {
        self.0.lock().suspects.insert(key, Suspect { call: call.to_owned(), has_passed: false });
    }

    /// The call that a resource is suspected for. One that has come to rest without it is cleared.
    pub fn suspicion(&self, key: &Key, resource: &Resource) -> Option<String> {
        let suspects = &mut self.0.lock().suspects;
        let Some(suspect) = suspects.get(key) else {
            let call = call_in_status(resource)?.to_owned();
            suspects.insert(key.clone(), Suspect { call: call.clone(), has_passed: false });
            return Some(call);
        };
        if suspect.has_passed && is_at_rest(resource) {
            suspects.remove(key);
            return None;
        }
        Some(suspect.call.clone())
    }

    /// Notes a pass in which each of `calls`, and no other, was made and went well.
    pub fn note_good_pass(&self, key: &Key, calls: &[&str]) {
        let suspects = &mut self.0.lock().suspects;
        match suspects.get_mut(key) {
            Some(suspect) if calls.contains(&&*suspect.call) => drop(suspects.remove(key)),
            Some(suspect) => suspect.has_passed = true,
            None => {}
        }
    }

    /// Forgets the suspects that no longer exist.
    pub fn retain(&self, exists: impl Fn(&Key) -> bool) {
        let State { suspects, line, called, .. } = &mut *self.0.lock();
        suspects.retain(|key, _| exists(key));
        line.retain(|key| suspects.contains_key(key));
        called.retain(|key| suspects.contains_key(key));
    }

    /// Puts the suspect in line unless it is its turn and a cell is free. The lowest cell goes first,
    /// since its process may be up.
    pub fn take_cell(&self, key: &Key) -> Option<Cell<'_>> {
        let State { free_cells, line, called, .. } = &mut *self.0.lock();
        if called.remove(key) {
            line.push_front(key.clone());
        } else if !line.contains(key) {
            line.push_back(key.clone());
        }
        let number =
            line.front().filter(|first| *first == key).and_then(|_| free_cells.pop_first())?;
        line.pop_front();
        Some(Cell { suspects: self, number })
    }

    /// Takes the suspect that has waited longest out of the line, if a cell is free.
    pub fn next_in_line(&self) -> Option<Key> {
        let State { free_cells, line, called, .. } = &mut *self.0.lock();
        let next = free_cells.first().and_then(|_| line.pop_front())?;
        called.insert(next.clone());
        Some(next)
    }
}

impl Cell<'_> {
    /// This cell's process for the settings of `shared`.
    pub fn process(&self, shared: ProcessKey) -> ProcessKey {
        Sha256::new().chain_update(shared).chain_update(self.number.to_be_bytes()).finalize().into()
    }
}

impl Drop for Cell<'_> {
    fn drop(&mut self) {
        self.suspects.0.lock().free_cells.insert(self.number);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::catalog::KindId;

    fn key(name: &str) -> Key {
        Key { kind: KindId::FIRST, namespace: None, name: name.into() }
    }

    fn showing(synced: &str, up_to_date: &str, message: &str) -> Resource {
        let synced = json!({"type": "Synced", "status": synced, "message": message});
        json!({"status": {"conditions": [synced, {"type": "UpToDate", "status": up_to_date}]}})
            .into()
    }

    #[test]
    fn a_suspect_is_cleared_by_repeating_its_call_or_by_coming_to_rest_without_it() {
        let (suspects, [a, b]) = (Suspects::new(10), ["a", "b"].map(key));
        let (at_rest, held_back) = (showing("True", "True", ""), showing("True", "False", ""));
        for key in [&a, &b] {
            suspects.add(key.clone(), "apply");
            assert!(suspects.suspicion(key, &at_rest).is_some(), "that status is from before");
            suspects.note_good_pass(key, &["read", "plan"]);
            assert_eq!(suspects.suspicion(key, &held_back).as_deref(), Some("apply"));
        }
        suspects.note_good_pass(&a, &["read", "plan", "apply"]);
        assert_eq!(suspects.suspicion(&a, &held_back), None);
        assert_eq!(suspects.suspicion(&b, &at_rest), None);

        let remembered = showing("False", "True", &format!("it crashed; {}", sentence("read")));
        assert_eq!(suspects.suspicion(&a, &remembered).as_deref(), Some("read"));
        suspects.retain(|key| *key != a);
        assert_eq!(suspects.suspicion(&a, &held_back), None);
    }

    #[test]
    fn suspects_take_turns_in_a_few_processes_that_are_not_the_shared_one() {
        let (suspects, shared) = (Suspects::new(10), [7; 32]);
        let [first, second] = ["a", "b"].map(|name| suspects.take_cell(&key(name)).unwrap());
        assert_eq!(
            BTreeSet::from([shared, first.process(shared), second.process(shared)]).len(),
            3
        );
        for name in ["c", "d", "c"] {
            assert!(suspects.take_cell(&key(name)).is_none());
        }
        assert_eq!(suspects.next_in_line(), None);
        drop(first);
        assert!(suspects.take_cell(&key("a")).is_none(), "it has had its turn");
        let woken = [(); 2].map(|()| suspects.next_in_line());
        assert_eq!(woken, [Some(key("c")), Some(key("d"))]);
        let quicker = suspects.take_cell(&key("d")).unwrap();
        assert!(suspects.take_cell(&key("c")).is_none());
        drop(quicker);
        assert_eq!(suspects.next_in_line(), Some(key("c")), "it keeps its place");
        assert!(Suspects::new(1).take_cell(&key("a")).is_some());
    }
}
