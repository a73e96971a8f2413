//! Tells from the words of a plugin's error what the cloud meant.

use serde::{Deserialize, Serialize};

/// A word with one of these is more likely the name of an object than prose.
const NAME_MARKS: [char; 6] = ['-', '_', '/', '(', '"', '\''];

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ErrorPhrases {
    /// These match in any case.
    pub throttling: Vec<String>,
    /// These match exactly, since a false match ends the search for the object of a failed create.
    pub rejection: Vec<String>,
    /// These show that a later step of a create failed, whatever the cloud said to that step.
    pub acceptance: Vec<String>,
    /// These show that a request went out, and no clear answer came back.
    pub uncertainty: Vec<String>,
}

/// What an error says of a create that returned no object. Of several errors, the greatest counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    /// No phrase fits, so there is only the plugin's word that it made nothing.
    Failed,
    /// The cloud turned the request down.
    Rejected,
    /// The cloud may well have made the object, as after a crash.
    InDoubt,
    /// The cloud took the request, and a later step failed.
    Accepted,
}

impl ErrorPhrases {
    /// Whether the cloud asks for fewer calls.
    pub fn is_throttling(&self, message: &str) -> bool {
        let whole = normalised(message, |_| true);
        // Errors name their object, which may well be called `ratelimit-acl`.
        let prose = normalised(message, |word| !word.contains(NAME_MARKS));
        self.throttling.iter().any(|phrase| {
            // A code such as `RESOURCE_EXHAUSTED` looks like a name itself.
            let text = if phrase.contains(NAME_MARKS) { &whole } else { &prose };
            text.contains(&normalised(phrase, |_| true))
        })
    }

    /// Whether the cloud turned the request down, so that it made nothing.
    pub fn is_rejection(&self, message: &str) -> bool {
        self.fate(message) == Fate::Rejected
    }

    /// The first phrase decides. An error names the step that failed, then the cloud's status, and
    /// last the cloud's prose, which may hold any words.
    pub fn fate(&self, message: &str) -> Fate {
        // Some clouds throttle with a server error.
        let uncertain = if self.is_throttling(message) { Fate::Failed } else { Fate::InDoubt };
        let lists = [
            (&self.acceptance, Fate::Accepted),
            (&self.uncertainty, uncertain),
            (&self.rejection, Fate::Rejected),
        ];
        let found = lists.into_iter().flat_map(|(phrases, fate)| {
            phrases.iter().filter_map(move |phrase| Some((position(message, phrase)?, fate)))
        });
        found.min_by_key(|(at, _)| *at).map_or(Fate::Failed, |(_, fate)| fate)
    }
}

/// A phrase that starts with `^` has to begin a clause, or follow the word "error".
fn position(message: &str, phrase: &str) -> Option<usize> {
    let Some(opening) = phrase.strip_prefix('^') else { return message.find(phrase) };
    message.match_indices(opening).map(|(at, _)| at).find(|at| {
        let before = &message[..*at];
        before.is_empty()
            || ["\n", ": ", "error ", "Error "].iter().any(|end| before.ends_with(end))
    })
}

/// The words to `keep`, in lower case and one space apart.
fn normalised(text: &str, keep: fn(&&str) -> bool) -> String {
    text.split_whitespace().filter(keep).collect::<Vec<_>>().join(" ").to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn throttling(phrases: &[&str]) -> ErrorPhrases {
        let throttling = phrases.iter().map(ToString::to_string).collect();
        ErrorPhrases { throttling, ..ErrorPhrases::default() }
    }

    #[test]
    fn an_objects_name_is_no_sign_of_throttling() {
        let errors = throttling(&["throttl", "ratelimit"]);
        assert!(errors.is_throttling("reading Role (app): api error Throttling: Rate exceeded"));
        assert!(!errors.is_throttling(
            "creating WebACL (ratelimit): StatusCode: 400, rule throttle-all is invalid"
        ));
    }

    #[test]
    fn a_phrase_may_look_like_a_name_and_span_lines() {
        let errors = throttling(&["QUOTA_HIT", "Come Back Later"]);
        assert!(errors.is_throttling("failed (quota_hit)"));
        assert!(errors.is_throttling("come back\n  later"));
        assert!(!errors.is_throttling("quota hit"));
    }
}
