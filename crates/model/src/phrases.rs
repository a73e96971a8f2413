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
        let has_any = |phrases: &[String]| phrases.iter().any(|phrase| message.contains(phrase));
        has_any(&self.rejection) && !has_any(&self.acceptance)
    }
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
