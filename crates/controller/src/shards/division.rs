//! Who is to serve what. Replicas that see the same Leases come to the same answer.

use std::collections::BTreeMap;

/// Which of the `free` ProviderConfigs `own` is to claim, and how many of its own to give up.
/// No ProviderConfig moves without need.
pub fn share(mut loads: BTreeMap<&str, usize>, free: usize, own: &str) -> (Vec<usize>, usize) {
    fn add_to_least<'a>(loads: &mut BTreeMap<&'a str, usize>) -> Option<&'a str> {
        let (name, load) = loads.iter_mut().min_by_key(|(_, load)| **load)?;
        *load += 1;
        Some(name)
    }
    let claims = (0..free).filter(|_| add_to_least(&mut loads) == Some(own)).collect();
    let mut surplus = 0;
    while let Some(least) = loads.values().min().copied()
        && let Some((name, load)) = loads.iter_mut().max_by_key(|(_, load)| **load)
        && *load > least + 1
    {
        *load -= 1;
        surplus += usize::from(*name == own);
        add_to_least(&mut loads);
    }
    (claims, surplus)
}

/// Whether the ProviderConfig of this `rank` by size, out of `count`, is among the `surplus` to give
/// up. They are spread over the ranks, so that the large ones do not all stay together.
pub fn is_picked(rank: usize, count: usize, surplus: usize) -> bool {
    let picked_below = |rank: usize| (rank * surplus + count / 2) / count.max(1);
    picked_below(rank + 1) > picked_below(rank)
}

#[cfg(test)]
mod tests {
    use super::{is_picked, share};

    #[test]
    fn free_configs_go_to_the_least_loaded_and_each_to_one() {
        let shares =
            ["a", "b", "c"].map(|own| share([("a", 2), ("b", 0), ("c", 1)].into(), 4, own));
        assert_eq!(shares, [(vec![3], 0), (vec![0, 1], 0), (vec![2], 0)]);
    }

    #[test]
    fn only_what_a_newcomer_needs_is_given_up() {
        let surplus = |loads: [usize; 3]| {
            let names = ["a", "b", "c"];
            names.map(|own| share(names.into_iter().zip(loads).collect(), 0, own).1)
        };
        assert_eq!(surplus([3, 3, 0]), [1, 1, 0]);
        assert_eq!(surplus([7, 0, 0]), [4, 0, 0]);
        assert_eq!(surplus([2, 1, 1]), [0, 0, 0]);
    }

    #[test]
    fn large_and_small_configs_are_both_given_up() {
        let picked = |count, surplus| -> Vec<usize> {
            (0..count).filter(|rank| is_picked(*rank, count, surplus)).collect()
        };
        assert_eq!(picked(4, 2), [0, 2]);
        assert_eq!(picked(3, 1), [1]);
        assert_eq!(picked(6, 4), [0, 2, 3, 5]);
        assert_eq!(picked(5, 0), [0; 0]);
    }
}
