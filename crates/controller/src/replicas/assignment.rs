//! Rendezvous hashing with bounded loads. Replicas with the same inputs get the same answer.

use std::collections::{BTreeSet, HashMap};

use jetbridge_cluster::store::short_hash;

/// Gives each config to a member, so that no member has two more than another.
///
/// Each pair of config and member has a hash. In the order of those hashes, a config that has no
/// member yet goes to the member of the pair, unless that one is full.
pub fn assign<'a>(members: &BTreeSet<&'a str>, configs: &'a [String]) -> HashMap<&'a str, &'a str> {
    let mut pairs: Vec<(&str, &str)> = configs
        .iter()
        .flat_map(|config| members.iter().map(move |member| (config.as_str(), *member)))
        .collect();
    pairs
        .sort_by_cached_key(|(config, member)| short_hash(format!("{config}/{member}").as_bytes()));

    let share = configs.len() / members.len().max(1);
    let mut remainder = configs.len() - share * members.len();
    let mut loads: HashMap<&str, usize> = HashMap::new();
    let mut assignees = HashMap::new();
    for (config, member) in pairs {
        let load = loads.entry(member).or_default();
        let is_full = *load > share || (*load == share && remainder == 0);
        if is_full || assignees.contains_key(config) {
            continue;
        }
        if *load == share {
            remainder -= 1;
        }
        *load += 1;
        assignees.insert(config, member);
    }
    assignees
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;

    /// The member of each config, both by number.
    fn assigned(
        members: Range<usize>,
        configs: impl Iterator<Item = usize>,
    ) -> HashMap<String, String> {
        let members: Vec<String> = members.map(|at| format!("member-{at}")).collect();
        let configs: Vec<String> = configs.map(|at| format!("config-{at}")).collect();
        let assignees = assign(&members.iter().map(String::as_str).collect(), &configs);
        assignees.into_iter().map(|(config, member)| (config.into(), member.into())).collect()
    }

    fn moves(before: &HashMap<String, String>, after: &HashMap<String, String>) -> usize {
        before
            .iter()
            .filter(|(config, old)| after.get(*config).is_some_and(|new| new != *old))
            .count()
    }

    #[test]
    fn every_config_gets_a_member_and_loads_differ_by_one_at_most() {
        for members in 1..8 {
            for configs in 0..30 {
                let assignees = assigned(0..members, 0..configs);
                assert_eq!(assignees.len(), configs);
                for member in (0..members).map(|at| format!("member-{at}")) {
                    let load = assignees.values().filter(|assignee| **assignee == member).count();
                    assert!((configs / members..=configs.div_ceil(members)).contains(&load));
                }
            }
        }
    }

    #[test]
    fn without_members_nothing_is_assigned() {
        assert!(assigned(0..0, 0..3).is_empty());
    }

    #[test]
    fn the_order_of_the_configs_does_not_matter() {
        assert_eq!(assigned(0..3, 0..50), assigned(0..3, (0..50).rev()));
    }

    /// Replicas of two releases overlap in a rollout, and must expect the same of each other.
    #[test]
    fn the_assignment_is_the_same_in_every_release() {
        let assignees = assigned(0..3, 0..6);
        let members: Vec<&str> = (0..6).map(|at| &*assignees[&format!("config-{at}")]).collect();
        assert_eq!(members, [2, 1, 2, 0, 0, 1].map(|at| format!("member-{at}")));
    }

    #[test]
    fn a_member_that_comes_or_goes_moves_little_more_than_its_own_share() {
        for members in 1..10 {
            let moved = moves(&assigned(0..members, 0..200), &assigned(0..members + 1, 0..200));
            let share = 200 / (members + 1);
            assert!(moved <= share + 20, "{moved} moved for a share of {share}");
        }
    }

    #[test]
    fn a_config_that_comes_or_goes_moves_few_others() {
        let steps: Vec<_> = (0..=100).map(|configs| assigned(0..5, 0..configs)).collect();
        let moved: Vec<usize> = steps.windows(2).map(|step| moves(&step[0], &step[1])).collect();
        assert!(moved.iter().all(|moved| *moved <= 5), "{moved:?}");
        assert!(moved.iter().sum::<usize>() <= 150, "{moved:?}");
    }
}
