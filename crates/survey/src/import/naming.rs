//! Resource names. Each follows from its object or its address alone, so that separate imports agree.

use std::{
    collections::{HashMap, HashSet},
    path::PathBuf,
};

use jetbridge_model::ImportRules;
use jetbridge_value::Path;
use sha2::{Digest, Sha256};

use super::{
    existing::{Existing, Place},
    folder,
    locate::Located,
    request::Request,
    summary::Summary,
};

/// A name of this length also fits into the value of a label.
const MAX_NAME: usize = 63;
const HASH_BYTES: usize = 4;

/// An object with the name of its resource.
pub struct Member {
    pub object: Located,
    pub name: String,
    /// False for one that is only there to be referred to.
    pub is_written: bool,
    pub file: Option<PathBuf>,
}

fn slug(text: &str) -> String {
    let lower = text.to_lowercase();
    let words = lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-")
}

fn with_hash(label: &str, of: &str) -> String {
    let mut slug = slug(label);
    slug.truncate(MAX_NAME - 2 * HASH_BYTES - 1);
    format!("{}-{}", slug.trim_end_matches('-'), hex::encode(&Sha256::digest(of)[..HASH_BYTES]))
}

/// `module.net.acme_subnet.private["a"]` becomes `net-private-a`.
fn from_address(address: &str, type_name: &str) -> String {
    let short =
        format!(".{address}").replace(".module.", ".").replacen(&format!(".{type_name}."), ".", 1);
    let (name, is_plain) = (
        slug(&short),
        short
            .chars()
            .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "._-[]\"".contains(c)),
    );
    if is_plain && (1..=MAX_NAME).contains(&name.len()) {
        name
    } else {
        with_hash(&or_kind(&short, type_name), address)
    }
}

fn or_kind(label: &str, type_name: &str) -> String {
    if slug(label).is_empty() { type_name } else { label }.to_owned()
}

fn natural_name(object: &Located, rules: &ImportRules) -> String {
    let (found, external) = (&object.found, &object.external_name);
    let (kind, state) = (&found.kind, &found.object.state);
    if let Some(address) = &found.address {
        return from_address(address, &kind.type_name);
    }
    let open = kind.block().without_secrets(state);
    let given = match kind.rules.external_name.argument {
        // The external name is the name that someone chose.
        Some(_) => None,
        None => rules
            .name_fields
            .iter()
            .filter_map(|path| open.at(&Path::parse(path)).as_str())
            .find(|name| !slug(name).is_empty()),
    };
    let label = match given {
        Some(given) => given,
        None if rules.is_whole_id(external) => {
            external.rsplit([':', '/']).next().unwrap_or(external)
        }
        None => external,
    };
    let plain =
        found.region().map_or_else(|| label.to_owned(), |region| format!("{label}-{region}"));
    let has_parents = object
        .identifiers
        .as_object()
        .is_some_and(|all| all.len() > usize::from(found.region().is_some()));
    match label == external && !has_parents && plain == slug(&plain) && plain.len() <= MAX_NAME {
        true => plain,
        false => with_hash(&or_kind(label, &kind.type_name), &object.key()),
    }
}

/// Whether it is in the scope and namespace that the import writes for.
fn is_here(other: &Existing, request: &Request) -> bool {
    other.resource.namespace() == request.namespace.as_deref()
}

/// Why the manifest of a resource that exists is not to be written again.
fn reason_to_leave(other: &Existing, request: &Request) -> Option<&'static str> {
    let is_here = is_here(other, request);
    match &other.place {
        // `--full` is the step from observing to managing, so what is only observed is written again.
        Place::Cluster if request.full && other.only_observes() && is_here => None,
        Place::Cluster => Some("it is in the cluster"),
        Place::File(_, None) => Some("it was not written by an import"),
        Place::File(_, Some(stamp)) if stamp.is_edited => Some("it was edited"),
        Place::File(..) if !is_here => Some("it is for another scope or namespace"),
        Place::File(_, Some(stamp)) => {
            (stamp.is_full && !request.full).then_some("it holds the full spec")
        }
    }
}

/// An object that has a resource already keeps that one's name.
pub fn name_all(
    objects: Vec<Located>,
    existing: &[Existing],
    request: &Request,
    rules: &ImportRules,
    summary: &mut Summary,
) -> Vec<Member> {
    let mut taken: HashSet<(String, String)> = existing
        .iter()
        .filter(|other| is_here(other, request) || !matches!(other.place, Place::Cluster))
        .map(|other| (other.type_name.clone(), other.resource.name().to_owned()))
        .collect();
    let mut by_handle: HashMap<(&str, &str), Vec<&Existing>> = HashMap::new();
    for other in existing {
        other.handles().for_each(|handle| {
            by_handle.entry((&other.type_name, handle)).or_default().push(other)
        });
    }

    let mut members = Vec::new();
    for object in objects {
        let (type_name, id) = (object.found.kind.type_name.clone(), object.found.id());
        let handles = [Some(object.external_name.as_str()), id.as_deref()].into_iter().flatten();
        let candidates =
            handles.filter_map(|handle| by_handle.get(&(type_name.as_str(), handle))).flatten();
        let same: Vec<&Existing> =
            candidates.copied().filter(|other| other.stands_for(&object, rules)).collect();
        let stays = same.iter().find_map(|other| Some((other, reason_to_leave(other, request)?)));
        if let Some((other, why)) = stays {
            match &other.place {
                Place::File(file, _) => summary.kept.push(format!("{}: {why}", file.display())),
                Place::Cluster => summary.in_cluster += 1,
            }
            members.extend(is_here(other, request).then(|| Member {
                object,
                name: other.resource.name().to_owned(),
                is_written: false,
                file: None,
            }));
            continue;
        }
        let name =
            same.first().map(|other| other.resource.name().to_owned()).unwrap_or_else(|| {
                let mut name = format!("{}{}", request.name_prefix, natural_name(&object, rules));
                if name.len() > MAX_NAME {
                    name = with_hash(&name, &name);
                }
                while !taken.insert((type_name.clone(), name.clone())) {
                    name = with_hash(
                        &name,
                        &format!("{name} {:?} {}", object.found.account(), object.key()),
                    );
                }
                name
            });
        let own_file = same.iter().find_map(|other| {
            if let Place::File(file, _) = &other.place { Some(file.clone()) } else { None }
        });
        let file =
            own_file.or_else(|| Some(folder::file_for(request.out.as_ref()?, &type_name, &name)));
        members.push(Member { object, name, is_written: true, file });
    }
    members
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_become_valid_and_distinct_names() {
        let name = |address: &str| from_address(address, "aws_subnet");
        assert_eq!(
            name(r#"module.net[0].module.inner.aws_subnet.private_x["a"]"#),
            "net-0-inner-private-x-a"
        );
        let awkward = [
            r#"aws_subnet.s["A"]"#,
            r#"aws_subnet.s["a"]"#,
            r#"aws_subnet.s["日本"]"#,
            r#"aws_subnet.s["中国"]"#,
            "aws_subnet._",
            &format!("aws_subnet.{}", "x-".repeat(80)),
        ]
        .map(name);
        assert_eq!(awkward.iter().collect::<HashSet<_>>().len(), awkward.len());
        assert!(
            awkward.iter().all(|name| *name == slug(name) && name.len() <= MAX_NAME),
            "{awkward:?}"
        );
    }
}
