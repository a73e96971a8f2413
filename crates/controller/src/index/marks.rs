//! What a query for targets and a resource are matched by. A query finds the resources that have all of its marks.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use jetbridge_lifecycle::{Resource, Target, TargetQuery};

/// Hashes, with the most telling first.
pub type Marks = Box<[u64]>;

#[derive(Hash)]
enum Mark<'a> {
    Name(&'a str),
    Controller(&'a str),
    Label(&'a str, &'a str),
    /// Every resource has this one.
    Namespace,
}

fn hashed<'a>(
    kind: impl Hash,
    namespace: Option<&str>,
    all: impl Iterator<Item = Mark<'a>>,
) -> Marks {
    let hasher = BuildHasherDefault::<DefaultHasher>::new();
    all.chain([Mark::Namespace]).map(|mark| hasher.hash_one((&kind, namespace, mark))).collect()
}

/// `kind` is anything that tells the kind from all others.
pub fn of_resource(kind: impl Hash, resource: &Resource) -> Marks {
    let labels = resource.metadata()["labels"].as_object().into_iter().flatten();
    let labels = labels.filter_map(|(label, value)| Some(Mark::Label(label, value.as_str()?)));
    let own = [Some(Mark::Name(resource.name())), resource.controller_uid().map(Mark::Controller)];
    hashed(kind, resource.namespace(), own.into_iter().flatten().chain(labels))
}

pub fn of_query(kind: impl Hash, query: &TargetQuery) -> Marks {
    let wanted = match &query.target {
        Target::Named(name) => vec![Mark::Name(name)],
        Target::Labelled(labels) => {
            labels.iter().map(|(label, is)| Mark::Label(label, is)).collect()
        }
    };
    let controller = query.controller.as_deref().map(Mark::Controller);
    hashed(kind, query.namespace.as_deref(), controller.into_iter().chain(wanted))
}

pub fn are_among(wanted: &[u64], held: &[u64]) -> bool {
    wanted.iter().all(|mark| held.contains(mark))
}
