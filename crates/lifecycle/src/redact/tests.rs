use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD};

use super::*;

fn masked(text: &str, secrets: &[&str]) -> String {
    redact(text, secrets.iter().map(ToString::to_string).collect::<Mask>().iter())
}

#[test]
fn a_secret_is_masked_however_it_is_quoted() {
    assert_eq!(
        masked(r#"bad p"w d, "p\"w d" at db://u:p%22w%20d@h"#, &["p\"w d", "sens"]),
        r#"bad (sensitive), "(sensitive)" at db://u:(sensitive)@h"#
    );
    for (how, secret, quoted) in [
        ("a form", "a b+c&d", "a+b%2Bc%26d"),
        ("a path, which keeps some signs", "a b&c/é", "a%20b&c%2f%c3%a9"),
        ("a URL in a URL", "a&b c", "a%2526b%2Bc"),
        ("Go's JSON", "a&b<c>", r"a\u0026b\u003cc\u003e"),
        ("JSON in ASCII", "é/😀!", r"\u00e9\/\ud83d\ude00!"),
        ("%q", "a\x01\x07\t\"\\\u{a0}\u{e0001}", r#"a\x01\a\t\"\\\u00a0\U000e0001"#),
        ("%q of JSON", "a&\"b", r#"a\\u0026\\\"b"#),
        ("JSON of a URL", "a b&c", r"a%20b\u0026c"),
        ("%q of what looks escaped", "%41\"\\n", r#"%41\"\\n"#),
        ("XML", "a&b<'\"", "a&amp;b&lt;&#39;&#x22;"),
        ("SQL", "it's", "it''s"),
        ("one line", "first\n  second\n", "second"),
        ("one value", r#"{"user": "app", "auth": [{"key": "a\u0026b"}]}"#, "a%26b"),
        ("one number", r#"{"pin": 902144}"#, "902144"),
        ("JSON in JSON", r#"{"inner": "{\"key\": \"hunter2\"}"}"#, "hunter2"),
        ("one value in base64", r#"{"key": "hunter2"}"#, "aHVudGVyMg"),
        ("wrapped base64", "hunter2", "aHVud\r\nGVyMg"),
    ] {
        assert_eq!(masked(&format!("no: {quoted}."), &[secret]), "no: (sensitive).", "{how}");
    }
}

#[test]
fn a_secret_is_masked_at_any_offset_in_base64() {
    // The first takes the two digits in which the alphabets differ.
    for secret in ["???>>>~~~?>~", "abc", &"a long passphrase, ".repeat(5)] {
        for engine in [BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD] {
            for before in ["Basic user:", "Basic user1:", "Basic user12:"] {
                let encoded = engine.encode(format!("{before}{secret} and the rest"));
                let shown = masked(&encoded, &[secret]);
                let (head, tail) = shown.split_once(MASK).expect(&shown);
                let (first_bit, end_bit) = (before.len() * 8, (before.len() + secret.len()) * 8);
                assert!((8..=first_bit / 6).contains(&head.len()), "{shown}");
                assert!((8..=encoded.len() - end_bit.div_ceil(6)).contains(&tail.len()), "{shown}");
            }
        }
    }
}

#[test]
fn secrets_that_overlap_leave_nothing_of_each_other() {
    assert_eq!(masked("<abcdefghij>", &["abcdef", "efghij"]), "<(sensitive)>");
}

#[test]
fn text_without_a_secret_stays_as_it_is() {
    let text = "a+b %20 \\u0026 &amp; \0 é true key\n";
    assert_eq!(masked(text, &["", "a", r#"{"key": true}"#]), text);
}

#[test]
fn only_the_quoted_part_of_a_sentence_is_masked() {
    let secrets = ["plugin".to_owned()];
    let sentence = Sentence::quoting("the plugin said ", "bad plugin", "; check the plugin");
    assert_eq!(
        sentence.masked(secrets.iter()),
        "the plugin said bad (sensitive); check the plugin"
    );
    assert_eq!(Sentence::from("the plugin hung").masked(secrets.iter()), "the plugin hung");
}

#[test]
fn a_secret_across_the_cut_of_a_long_text_is_masked() {
    let padding = ".".repeat(LONGEST_SHOWN - 4);
    assert_eq!(masked(&format!("{padding}hunter2..."), &["hunter2"]), padding + "(sensitive)…");
}

#[test]
fn a_large_secret_and_a_large_text_take_little_time() {
    let secret: String = (1..1400).map(|length| "a".repeat(length) + "b\n").collect();
    let text = format!(r"%2525\\\\\\\\&amp;amp;amp;{}", "a".repeat(31) + ".").repeat(200_000);
    let began = Instant::now();
    assert!(masked(&text, &[&secret]).ends_with('…'));
    assert!(began.elapsed() < Duration::from_secs(20), "{:?}", began.elapsed());
}

#[test]
fn a_secret_is_masked_among_any_broken_escapes() {
    let pieces = [
        "%", "%4", "%c3", "\\", "\\u", "d83d", "\\U", "\\x", "0", "&", "&#", "x", ";", "é", "😀",
        "\n", " ", "\"", "[", "]",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let mut noise = || -> String {
        (0..random.usize(..10)).map(|_| pieces[random.usize(..pieces.len())]).collect()
    };
    for _ in 0..5_000 {
        let text = format!("{}hunter2{}", noise(), noise());
        assert!(!masked(&text, &["hunter2", &noise()]).contains("hunter2"), "{text:?}");
    }
}
