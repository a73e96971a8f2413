//! Slowing down updates that fail, or that do not last.

use jetbridge_value::{Path, ValueError, msgpack};
use jiff::SignedDuration;
use sha2::{Digest, Sha256};

use super::Situation;
use crate::{outcome::Hold, record::Repeat, status::whole_seconds};

/// So many tries follow each other with no wait.
const FREE_TRIES: u32 = 3;
/// The wait after updates that each succeeded, and left a difference all the same.
const LOOP_WAIT: SignedDuration = SignedDuration::from_hours(6);
/// Any other wait starts at the first of these, and triples up to the second.
const FIRST_WAIT: SignedDuration = SignedDuration::from_secs(10);
const LONGEST_WAIT: SignedDuration = SignedDuration::from_hours(1);

impl Repeat {
    /// How long after the latest try the next update of these fields may follow.
    fn wait(&self, fields: &str) -> SignedDuration {
        match self.tries.checked_sub(FREE_TRIES) {
            // Whatever the fields: mending one may disturb another, and that is a loop too.
            _ if self.count >= FREE_TRIES => LOOP_WAIT,
            Some(more) if self.fields == fields => {
                FIRST_WAIT.saturating_mul(3_i32.saturating_pow(more)).min(LONGEST_WAIT)
            }
            _ => SignedDuration::ZERO,
        }
    }
}

impl Situation<'_> {
    /// Counts one more try under this spec, unless it has to wait for the earlier ones.
    pub(super) fn count_try(&self, paths: Vec<Path>) -> Result<Result<Repeat, Hold>, ValueError> {
        let (digest, fields) = (self.spec_digest()?, format!("{paths:?}"));
        let fields = hex::encode(&Sha256::digest(fields)[..8]);
        let (mut count, mut tries, mut error) = (0, 0, None);
        if let Some(earlier) = self.record.repeat.as_ref().filter(|repeat| repeat.digest == digest)
        {
            let remaining = earlier.wait(&fields) - self.now.duration_since(earlier.last);
            (count, error) = (earlier.count, earlier.error.clone());
            if remaining.is_positive() {
                let (tries, wait) = (count.max(earlier.tries), earlier.wait(&fields));
                let remaining = remaining.unsigned_abs();
                return Ok(Err(Hold::Loop { paths, tries, wait, remaining, error }));
            }
            // A read that matches proves little, but a long time without a try does.
            if earlier.fields == fields && -remaining < LONGEST_WAIT {
                tries = earlier.tries;
            }
        }
        let (tries, last) = (tries.saturating_add(1), whole_seconds(self.now));
        Ok(Ok(Repeat { digest, count, last, fields, tries, error }))
    }

    fn spec_digest(&self) -> Result<String, ValueError> {
        let (kind, desired) = (self.kind, &self.inputs.desired);
        let spec =
            msgpack::encode(&kind.block().without_write_only(&desired.initial), &kind.state_type)?;
        let context = serde_json::json!([
            desired.write_only.digests,
            self.resource.generation(),
            self.inputs.tags.defaults
        ]);
        Ok(hex::encode(
            Sha256::new().chain_update(spec).chain_update(context.to_string()).finalize(),
        ))
    }
}
