//! Which groups may run. There are as many seats as plugin processes, and a group keeps its seat
//! while it has work, so that a capped pool does not start a process for each pass.

use std::{collections::HashMap, hash::Hash, time::Duration};

use tokio::time::Instant;

use super::{
    Priority,
    group::{Group, STALLED},
};

/// After this long, a busy group makes way for one that waits.
const SITTING: Duration = Duration::from_secs(30);
/// A group with a pass this old is never asked to leave.
const PINNED: Duration = Duration::from_secs(30);

/// Seats the groups that wait, where it can. Returns one that is to start nothing, so that it can leave.
pub fn arrange<K, G: Clone + Eq + Hash>(
    groups: &mut HashMap<G, Group<K>>,
    seats: usize,
    now: Instant,
) -> Option<G> {
    loop {
        let standing = groups.iter().filter(|(_, group)| group.seated.is_none());
        let (waiter, priority) = standing
            .filter_map(|(name, group)| Some((name, claim(group, now)?, group.last_start)))
            .min_by_key(|(_, priority, last_start)| (*priority, *last_start))
            .map(|(name, priority, _)| (name.clone(), priority))?;
        let seated = || groups.iter().filter(|(_, group)| group.seated.is_some());
        let younger = |age: Duration| {
            seated().filter(move |(_, group)| group.count(|pass| now - pass.began > age) == 0)
        };
        // On a starved machine all passes stall, and yet they end.
        let movable = || younger(if younger(STALLED).next().is_some() { STALLED } else { PINNED });
        // If nobody can leave, the pass goes ahead, and either shares a process or reports the full pool.
        if seated().count() < seats || movable().next().is_none() {
            groups.get_mut(&waiter)?.seated = Some(now);
            continue;
        }
        let (leaver, group) = movable()
            .filter(|(_, group)| must_make_way(group, priority, now))
            .min_by_key(|(_, group)| (group.has_work(), group.last_start))?;
        let leaver = leaver.clone();
        if !group.running.is_empty() {
            return Some(leaver);
        }
        if group.has_work() || group.throttle.is_on() {
            let unseated = (group.most_urgent() == Some(Priority::Change)).then_some(now);
            let group = groups.get_mut(&leaver)?;
            (group.seated, group.unseated) = (None, unseated);
        } else {
            groups.remove(&leaver);
        }
    }
}

/// A group that has just had its turn displaces nobody, or it would take its seat straight back.
fn claim<K>(group: &Group<K>, now: Instant) -> Option<Priority> {
    let had_its_turn = group.unseated.is_some_and(|since| now - since < SITTING);
    group.most_urgent().map(|priority| if had_its_turn { Priority::Survey } else { priority })
}

fn must_make_way<K>(group: &Group<K>, waiting: Priority, now: Instant) -> bool {
    let has_changes = group.most_urgent() == Some(Priority::Change)
        || group.count(|pass| pass.priority == Priority::Change) > 0;
    !group.has_work()
        || waiting == Priority::Change && !has_changes
        || waiting == Priority::Poll && group.most_urgent() == Some(Priority::Survey)
        || waiting != Priority::Survey && group.seated.is_some_and(|since| now - since > SITTING)
}
