//! Which record stands when another writer came between an apply and the write of its result.

use super::states::Record;

/// What the store holds now.
pub enum Rival {
    Removed,
    Unreadable,
    Record(Box<Record>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Verdict {
    /// The rival is our own write, whose answer never came.
    Stored,
    /// The result replaces a rival that describes no object.
    Overwrite,
    /// The result replaces the rival, which is set aside.
    Displace,
    /// The rival stands, and the result is set aside.
    Yield,
    /// The result describes no object, or one whose record has been removed since.
    Discard,
}

/// The apply led from `before` to `result`. No verdict loses the only trace of an object that is new.
pub fn settle(before: &Record, result: &Record, rival: &Rival) -> Verdict {
    match rival {
        Rival::Record(rival) if **rival == *result => Verdict::Stored,
        Rival::Record(rival) if **rival == *before && !rival.holds_object() => Verdict::Overwrite,
        _ if !result.holds_object() => Verdict::Discard,
        // The resource has gone since, and only a new object is unknown to whoever let it go.
        Rival::Removed if before.create.is_intended() => Verdict::Overwrite,
        Rival::Removed => Verdict::Discard,
        Rival::Record(rival) if rival.uid == result.uid && !rival.holds_object() => {
            Verdict::Overwrite
        }
        Rival::Record(rival) if rival.uid == result.uid && !has_gone_on(rival, before, result) => {
            Verdict::Displace
        }
        Rival::Record(_) | Rival::Unreadable => Verdict::Yield,
    }
}

/// Whether the rival has applied something of its own. Adopting the object of our create does not count.
fn has_gone_on(rival: &Record, before: &Record, result: &Record) -> bool {
    let has_adopted = before.create.is_intended() && rival.external_name == result.external_name;
    rival.plans_applied > before.plans_applied + u64::from(has_adopted)
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;
    use crate::record::{
        states::{Create, Object},
        stored::Stored,
    };

    fn record(plans_applied: u64, name: &str, state: &str) -> Record {
        let [shape, private, identity] = Default::default();
        let stored = Stored { schema_version: 0, shape, state: state.into(), private, identity };
        let (external_name, object) = (Some(name.into()), Object::Managed(stored));
        Record { plans_applied, external_name, object, ..Record::default() }
    }

    fn creating() -> Record {
        let create = Create::intended(Timestamp::UNIX_EPOCH, None, None);
        Record { plans_applied: 4, create, ..Record::default() }
    }

    #[test]
    fn a_late_result_yields_to_any_apply_since_but_not_to_an_adoption() {
        let (updating, result) = (record(4, "a", "old"), record(5, "a", "ours"));
        for (before, plans_applied, name, verdict) in [
            (&updating, 4, "a", Verdict::Displace),
            (&updating, 5, "a", Verdict::Yield),
            (&creating(), 5, "a", Verdict::Displace),
            (&creating(), 5, "b", Verdict::Yield),
            (&creating(), 6, "a", Verdict::Yield),
        ] {
            let rival = Rival::Record(record(plans_applied, name, "theirs").into());
            assert_eq!(settle(before, &result, &rival), verdict, "{plans_applied} {name}");
        }
    }

    #[test]
    fn the_record_of_a_new_object_is_never_dropped() {
        let (made, rival) =
            (record(5, "a", "ours"), |record: &Record| Rival::Record(record.clone().into()));
        let failed = Record { create: Create::None, ..creating() };
        let strangers = Record { uid: "other".into(), ..Record::default() };
        for (before, result, rival, verdict) in [
            (creating(), &made, rival(&made), Verdict::Stored),
            (creating(), &made, rival(&failed), Verdict::Overwrite),
            (creating(), &made, Rival::Removed, Verdict::Overwrite),
            (creating(), &made, rival(&strangers), Verdict::Yield),
            (creating(), &made, Rival::Unreadable, Verdict::Yield),
            (record(4, "a", "old"), &made, Rival::Removed, Verdict::Discard),
            (creating(), &failed, rival(&creating()), Verdict::Overwrite),
            (creating(), &failed, rival(&made), Verdict::Discard),
        ] {
            assert_eq!(settle(&before, result, &rival), verdict);
        }
    }
}
