//! Who the AWS plugin acts as.

use ini::{Ini, ParseOption};
use jetbridge_model::{ConfigRequest, FieldError, SecretRef, Secrets, Settings};
use jetbridge_value::Value;
use serde_json::Value as Json;

use crate::spec::Source;

const TOKEN: &str = "credentials.webIdentity.tokenConfig";

/// What IRSA, pod identity and the SDK's default chain read.
const POD_IDENTITY: [&str; 12] = [
    "AWS_ROLE_ARN",
    "AWS_ROLE_SESSION_NAME",
    "AWS_WEB_IDENTITY_TOKEN_FILE",
    "AWS_STS_REGIONAL_ENDPOINTS",
    "AWS_CONTAINER_CREDENTIALS_FULL_URI",
    "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
    "AWS_CONTAINER_AUTHORIZATION_TOKEN",
    "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE",
    "AWS_ACCESS_KEY_ID",
    "AWS_SECRET_ACCESS_KEY",
    "AWS_SESSION_TOKEN",
    "AWS_EC2_METADATA_DISABLED",
];

pub fn secret_refs(request: &ConfigRequest<'_>) -> Result<Vec<SecretRef>, FieldError> {
    let credentials = Source::at(request, "credentials");
    let source =
        if credentials.kind() == "WebIdentity" { Source::at(request, TOKEN) } else { credentials };
    Ok(source.secret_ref()?.into_iter().collect())
}

pub fn apply(
    request: &ConfigRequest<'_>,
    secrets: &Secrets,
    settings: &mut Settings,
) -> Result<(), FieldError> {
    let source = Source::at(request, "credentials");
    // The plugin must never fall back on the node's identity by accident.
    let metadata_off = ("AWS_EC2_METADATA_DISABLED".to_owned(), "true".to_owned());
    match source.kind() {
        "Secret" => {
            let keys =
                Keys::parse(&source.text(secrets)?).map_err(|problem| source.invalid(problem))?;
            settings
                .secrets
                .extend([Some(keys.secret.clone()), keys.token.clone()].into_iter().flatten());
            settings.config.insert("access_key", keys.id.into());
            settings.config.insert("secret_key", keys.secret.into());
            settings.config.insert("token", keys.token.into());
            settings.environment.extend([metadata_off]);
        }
        "WebIdentity" => {
            web_identity(request, &source, secrets, settings)?;
            settings.environment.extend([metadata_off]);
        }
        "Upbound" => {
            return Err(source.invalid(
                "the source Upbound is not supported; use WebIdentity with a token file",
            ));
        }
        // The SDK would find these by itself, but then ask AWS's own STS whatever the endpoint.
        "IRSA"
            if request.trusted
                && let [Some(role), Some(file)] =
                    ["AWS_ROLE_ARN", "AWS_WEB_IDENTITY_TOKEN_FILE"].map(request.variable) =>
        {
            let session = (request.variable)("AWS_ROLE_SESSION_NAME");
            let block = [
                ("role_arn", role.into()),
                ("web_identity_token_file", file.into()),
                ("session_name", session.into()),
            ];
            settings
                .config
                .insert("assume_role_with_web_identity", Value::List(vec![Value::object(block)]));
            settings.environment.extend([metadata_off]);
        }
        _ => {
            source.require_trust()?;
            settings.environment.extend(
                POD_IDENTITY
                    .iter()
                    .filter_map(|name| Some((name.to_string(), (request.variable)(name)?))),
            );
        }
    }
    let chain = request.spec["assumeRoleChain"].as_array().into_iter().flatten().enumerate();
    settings
        .config
        .insert("assume_role", Value::List(chain.map(assumed_role).collect::<Result<_, _>>()?));
    Ok(())
}

fn web_identity(
    request: &ConfigRequest<'_>,
    source: &Source<'_>,
    secrets: &Secrets,
    settings: &mut Settings,
) -> Result<(), FieldError> {
    let given = &source.json["webIdentity"];
    let role = given["roleARN"]
        .as_str()
        .ok_or_else(|| FieldError::new("spec.credentials.webIdentity.roleARN", "is required"))?;
    let mut block = Value::object([
        ("role_arn", role.into()),
        ("session_name", given["roleSessionName"].as_str().into()),
    ]);
    let token = Source::at(request, TOKEN);
    if token.kind() == "Secret" {
        let text = token.text(secrets)?.trim().to_owned();
        block.insert("web_identity_token", text.as_str().into());
        settings.secrets.push(text);
    } else {
        // The plugin reads the file itself, so that it sees each renewed token.
        source.require_trust()?;
        let path = token.json["fs"]["path"]
            .as_str()
            .map(str::to_owned)
            .or_else(|| (request.variable)("AWS_WEB_IDENTITY_TOKEN_FILE"));
        let path = path.ok_or_else(|| {
            token.invalid("is required, since the pod has no AWS_WEB_IDENTITY_TOKEN_FILE")
        })?;
        block.insert("web_identity_token_file", path.into());
    }
    settings.config.insert("assume_role_with_web_identity", Value::List(vec![block]));
    Ok(())
}

fn assumed_role((at, role): (usize, &Json)) -> Result<Value, FieldError> {
    let missing = || FieldError::new(format!("spec.assumeRoleChain[{at}].roleARN"), "is required");
    let tag = |tag: &Json| Some((tag["key"].as_str()?.to_owned(), tag["value"].as_str().into()));
    Ok(Value::object([
        (
            "role_arn",
            role["roleARN"].as_str().filter(|arn| !arn.is_empty()).ok_or_else(missing)?.into(),
        ),
        ("external_id", role["externalID"].as_str().into()),
        (
            "tags",
            role["tags"]
                .as_array()
                .map_or(Value::Null, |tags| Value::Map(tags.iter().filter_map(tag).collect())),
        ),
        (
            "transitive_tag_keys",
            role["transitiveTagKeys"]
                .as_array()
                .map_or(Value::Null, |keys| Value::set(keys.iter().map(|key| key.as_str().into()))),
        ),
    ]))
}

#[derive(PartialEq)]
struct Keys {
    id: String,
    secret: String,
    token: Option<String>,
}

impl Keys {
    /// Reads a shared credentials file, or the JSON that the AWS CLI prints for keys and sessions.
    fn parse(text: &str) -> Result<Self, &'static str> {
        let pairs =
            if text.trim_start().starts_with('{') { json_pairs(text)? } else { ini_pairs(text)? };
        let find = |wanted: &str| {
            let is_wanted = |name: &str| {
                name.to_lowercase().replace('_', "").trim_start_matches("aws") == wanted
            };
            pairs
                .iter()
                .rfind(|(name, value)| is_wanted(name) && !value.is_empty())
                .map(|(_, value)| value.clone())
        };
        Ok(Self {
            id: find("accesskeyid")
                .ok_or("the credentials have no aws_access_key_id; add it under [default]")?,
            secret: find("secretaccesskey")
                .ok_or("the credentials have no aws_secret_access_key; add it under [default]")?,
            token: find("sessiontoken"),
        })
    }
}

fn json_pairs(text: &str) -> Result<Vec<(String, String)>, &'static str> {
    let json: Json = serde_json::from_str(text)
        .map_err(|_| "the credentials start like JSON but are not valid JSON")?;
    let keys = json.get("Credentials").or(json.get("AccessKey")).unwrap_or(&json).as_object();
    Ok(keys
        .into_iter()
        .flatten()
        .filter_map(|(name, value)| Some((name.clone(), value.as_str()?.trim().to_owned())))
        .collect())
}

// The parser's own message could quote a key.
fn ini_pairs(text: &str) -> Result<Vec<(String, String)>, &'static str> {
    let lines: Vec<&str> = text.split(['\n', '\r']).map(str::trim).collect();
    let options = ParseOption { enabled_escape: false, ..ParseOption::default() };
    let ini = Ini::load_from_str_opt(&lines.join("\n"), options).map_err(
        |_| "the credentials are neither INI nor JSON; write them as in ~/.aws/credentials",
    )?;
    // A profile of another name is never guessed at: it may be another account's.
    let default = ini.iter().filter(|(section, _)| {
        section.is_none_or(|name| name.trim().eq_ignore_ascii_case("default"))
    });
    // No key holds white space, so what follows it is a comment.
    let pair = |(name, value): (&str, &str)| {
        (name.to_owned(), value.split_whitespace().next().unwrap_or_default().to_owned())
    };
    Ok(default.flat_map(|(_, properties)| properties.iter()).map(pair).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_read_as_people_save_them() {
        for text in [
            "[default]\naws_access_key_id = AK\naws_secret_access_key = s/k+=\n",
            "# mine\r\n[other]\r\naws_access_key_id=no\r\n[default]\r\n  aws_access_key_id=AK ; old\r\n  aws_secret_access_key=\"s/k+=\"",
            "AWS_ACCESS_KEY_ID=AK\nAWS_SECRET_ACCESS_KEY=s/k+=\nAWS_SESSION_TOKEN=",
            r#"{"AccessKey": {"UserName": "u", "AccessKeyId": "AK", "SecretAccessKey": "s/k+="}}"#,
        ] {
            assert!(
                Keys::parse(text)
                    == Ok(Keys { id: "AK".into(), secret: "s/k+=".into(), token: None }),
                "{text}"
            );
        }
    }

    #[test]
    fn another_profile_is_not_taken_for_the_default() {
        let problem =
            Keys::parse("[prod]\naws_access_key_id=AK\naws_secret_access_key=SK").err().unwrap();
        assert!(problem.contains("under [default]"));
    }
}
