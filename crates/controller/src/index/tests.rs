use futures::FutureExt;
use jetbridge_lifecycle::{Target, TargetQuery};
use jetbridge_session::Pressure;
use serde_json::json;

use super::*;
use crate::{
    catalog::KindId,
    queue::{Limits, Then},
};

fn index(tenure: Tenure) -> Index {
    let limits = Limits { reads: 100, passes_per_lane: 16, applies_per_group: 1 };
    Index::new(Arc::new(Queue::new(limits, Duration::from_secs(600))), Arc::new(tenure))
}

fn resource(name: &str, version: u64, generation: u64) -> (Key, Resource) {
    let metadata =
        json!({"name": name, "resourceVersion": version.to_string(), "generation": generation});
    let resource = Resource::from(json!({"metadata": metadata}));
    (Key::of(KindId::FIRST, &resource), resource)
}

fn watch(index: &Index, name: &str, version: u64, generation: u64) -> Key {
    let (key, resource) = resource(name, version, generation);
    index.saw(&key, &resource, Source::Watch);
    key
}

/// Runs the passes that are due, and returns their names.
fn passes(index: &Index) -> Vec<String> {
    let run = || {
        let key = index.queue.next().now_or_never()?.key;
        index.queue.finish(&key, Then::Rest, Pressure::Unknown);
        Some(key.name.to_string())
    };
    std::iter::from_fn(run).collect()
}

#[tokio::test(start_paused = true)]
async fn a_new_status_wakes_the_referrers_and_a_new_spec_the_resource_too() {
    let index = index(Tenure::default());
    let (target, referrer) = (watch(&index, "target", 1, 1), watch(&index, "referrer", 2, 1));
    assert_eq!(passes(&index), ["target", "referrer"]);
    index.will_read(&referrer, Dependency::Resource(target.clone()));
    for (version, generation, woken) in
        [(3, 1, &["referrer"][..]), (2, 9, &[]), (4, 2, &["target", "referrer"])]
    {
        watch(&index, "target", version, generation);
        assert_eq!(passes(&index), woken);
    }
    index.lost(&target, None);
    assert_eq!(passes(&index), ["referrer"]);

    index.begin_pass(&referrer);
    watch(&index, "target", 5, 1);
    assert_eq!(passes(&index), ["target"], "the new pass has not read it");
}

#[tokio::test(start_paused = true)]
async fn a_write_wakes_only_the_queries_whose_answer_it_changes() {
    let index = index(Tenure::default());
    let labelled = |tier: &str| {
        Target::Labelled([("app".into(), "x".into()), ("tier".into(), tier.into())].into())
    };
    let mut selectors = Vec::new();
    for (name, target) in
        [("a", labelled("a")), ("b", labelled("b")), ("named", Target::Named("t".into()))]
    {
        let reads = Reads::Value(Some("arn".into()));
        let query = TargetQuery {
            kind: Default::default(),
            namespace: None,
            target,
            controller: None,
            reads,
        };
        let marks = marks::of_query(KindId::FIRST, &query);
        selectors.push(marks.clone());
        index.will_read(&watch(&index, name, 1, 1), Dependency::Targets(marks, query.reads));
    }
    passes(&index);
    for (version, (tier, shown, woken)) in [
        ("a", json!({}), &["a", "named"][..]),
        ("a", json!({"size": 2}), &[]),
        ("a", json!({"arn": "1"}), &["a", "named"]),
        ("b", json!({"arn": "1"}), &["a", "b", "named"]),
        ("b", json!({"arn": "2"}), &["b", "named"]),
    ]
    .into_iter()
    .enumerate()
    {
        let labels = json!({"app": "x", "tier": tier});
        let metadata =
            json!({"name": "t", "resourceVersion": (version + 1).to_string(), "labels": labels});
        let target = Resource::from(json!({"metadata": metadata, "status": {"atProvider": shown}}));
        index.saw(&Key::of(KindId::FIRST, &target), &target, Source::Watch);
        let mut passes = passes(&index);
        passes.retain(|name| name != "t");
        passes.sort();
        assert_eq!(passes, woken, "version {version}");
        let found = [0, 1].map(|at| index.cache().marked(KindId::FIRST, &selectors[at]).len());
        assert_eq!(found, if tier == "a" { [1, 0] } else { [0, 1] });
    }
}

#[tokio::test(start_paused = true)]
async fn a_list_wakes_a_resource_whose_version_went_back_or_came_round_with_another_spec() {
    let index = index(Tenure::default());
    for (version, size, woken) in [(5, 1, 1), (5, 1, 0), (6, 1, 0), (4, 1, 1), (4, 2, 1), (7, 3, 1)]
    {
        let (key, listed) = resource("a", version, 1);
        let listed = json!({"metadata": listed.metadata(), "spec": {"size": size}});
        index.saw(&key, &listed.into(), Source::List);
        assert_eq!(passes(&index).len(), woken, "version {version}, size {size}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_pass_is_not_woken_by_its_own_write() {
    let index = index(Tenure::default());
    watch(&index, "a", 1, 1);
    let running = index.queue.next().await.key;
    index.saw(&running, &resource("a", 2, 2).1, Source::Write);
    watch(&index, "a", 2, 2);
    index.queue.finish(&running, Then::Rest, Pressure::Unknown);
    assert!(passes(&index).is_empty());
}

#[tokio::test(start_paused = true)]
async fn another_replicas_resource_is_cached_and_gets_no_pass() {
    let index = index(Tenure::sharded());
    let key = watch(&index, "a", 1, 1);
    index.wake(&key, Due::Now(Lane::Change));
    assert!(index.cache().get(&key).is_some() && passes(&index).is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_resource_that_is_gone_leaves_no_loop_behind() {
    let index = index(Tenure::default());
    let key = watch(&index, "a", 1, 1);
    index.end_pass(&key, None, vec!["spec.forProvider.size".into()]);
    assert_eq!(index.looping().len(), 1);
    index.lost(&key, None);
    assert!(index.looping().is_empty());
}
