//! Telling from an error that a cloud throttles us.

/// What clouds say when they want fewer calls, in lower case.
const THROTTLED: [&str; 9] = [
    "throttl",
    "rate exceeded",
    "rate limit",
    "ratelimit",
    "requestlimitexceeded",
    "slowdown",
    "too many requests",
    "toomanyrequests",
    "statuscode: 429",
];

pub fn is_throttled(message: &str) -> bool {
    // Errors name their object, which may well be called `ratelimit-acl`.
    let words =
        message.split_whitespace().filter(|word| !word.contains(['-', '_', '/', '(', '"', '\'']));
    let prose = words.collect::<Vec<_>>().join(" ").to_lowercase();
    THROTTLED.iter().any(|phrase| prose.contains(phrase))
}

#[cfg(test)]
mod tests {
    use super::is_throttled;

    #[test]
    fn an_objects_name_is_no_sign_of_throttling() {
        assert!(is_throttled("reading Role (app): api error Throttling: Rate exceeded"));
        assert!(!is_throttled(
            "creating WebACL (ratelimit): StatusCode: 400, rule throttle-all is invalid"
        ));
    }
}
