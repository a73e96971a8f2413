//! The line with which a plugin says where it listens: `1|5|unix|/path/to/socket|grpc|`.

use std::path::PathBuf;

/// The environment that tells a binary it is being run as a Terraform plugin.
pub const GREETING: [(&str, &str); 2] = [
    ("TF_PLUGIN_MAGIC_COOKIE", "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2"),
    ("PLUGIN_PROTOCOL_VERSIONS", "5,6"),
];

pub const MAX_LINE: u64 = 16 * 1024;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Protocol {
    V5,
    V6,
}

pub fn parse(line: &str) -> Result<(Protocol, PathBuf), String> {
    let fields: Vec<&str> = line.trim().split('|').collect();
    let ["1", version, network, address, ref rest @ ..] = fields[..] else {
        return Err(format!(
            "it printed {:?} instead of a handshake",
            line.trim().chars().take(80).collect::<String>()
        ));
    };
    let protocol = match version {
        "5" => Protocol::V5,
        "6" => Protocol::V6,
        _ => {
            return Err(format!(
                "it speaks plugin protocol {version:.8}, and jetbridge speaks 5 and 6"
            ));
        }
    };
    match (network, rest.first()) {
        ("unix", Some(&"grpc")) => Ok((protocol, address.into())),
        _ => Err("it does not offer gRPC on a Unix socket".to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_grpc_on_a_unix_socket_in_a_known_protocol_is_accepted() {
        assert_eq!(parse("1|6|unix|/tmp/p|grpc|\n"), Ok((Protocol::V6, "/tmp/p".into())));
        assert!(parse("1|4|unix|/tmp/p|netrpc").unwrap_err().contains("protocol 4"));
        assert!(parse("1|5|tcp|127.0.0.1:1|grpc").unwrap_err().contains("Unix socket"));
        assert!(parse("usage: ls").unwrap_err().contains("instead of a handshake"));
    }

    #[test]
    fn no_line_panics() {
        let pieces = ["1", "5", "6", "|", "unix", "grpc", "é", "\0", "\n", "長長長"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let line: String =
                (0..random.usize(..14)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            assert!(parse(&line).is_err() || line.contains("|unix|"));
        }
    }
}
