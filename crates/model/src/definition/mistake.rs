//! What is wrong with a definition, and where.

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[error("{file}:{line}: {problem}")]
pub struct Mistake {
    pub file: String,
    pub line: u64,
    pub problem: String,
}

/// "; did you mean `x`?" for the nearest candidate, or nothing if none is near.
pub fn suggestion<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    let wrong = plain(wrong);
    candidates
        .into_iter()
        .map(|candidate| (strsim::damerau_levenshtein(&wrong, &plain(candidate)), candidate))
        .filter(|(distance, _)| *distance <= (wrong.chars().count() / 3).max(2))
        .min()
        .map_or_else(String::new, |(_, near)| format!("; did you mean `{near}`?"))
}
