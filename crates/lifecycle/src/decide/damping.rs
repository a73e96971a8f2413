//! Slowing down changes that do not last.

use jetbridge_value::{Path, ValueError, msgpack};
use jiff::SignedDuration;
use sha2::{Digest, Sha256};

use super::Situation;
use crate::{outcome::Hold, record::Repeat, status::whole_seconds};

/// After this many updates that each leave a difference, the next waits for [`LOOP_INTERVAL`].
const LOOP_TRIES: u32 = 3;
pub const LOOP_INTERVAL: SignedDuration = SignedDuration::from_hours(6);

impl Situation<'_> {
    /// Counts one more try under this spec, unless the earlier ones have come to a loop.
    pub(super) fn count_try(&self, paths: Vec<Path>) -> Result<Result<Repeat, Hold>, ValueError> {
        let (kind, desired) = (self.kind, &self.inputs.desired);
        let spec =
            msgpack::encode(&kind.block().without_write_only(&desired.initial), &kind.state_type)?;
        // The fields are left out: mending one may disturb another, and that is a loop too.
        let context = serde_json::json!([desired.write_only.digests, self.resource.generation()]);
        let digest = Sha256::new().chain_update(spec).chain_update(context.to_string()).finalize();
        let digest = hex::encode(digest);
        let earlier = self.record.repeat.as_ref().filter(|repeat| repeat.digest == digest);
        let tries = earlier.map_or(0, |repeat| repeat.count);
        let is_recent = |repeat: &Repeat| self.now.duration_since(repeat.last) < LOOP_INTERVAL;
        if tries >= LOOP_TRIES && earlier.is_some_and(is_recent) {
            return Ok(Err(Hold::Loop { paths, tries }));
        }
        Ok(Ok(Repeat { digest, count: tries.saturating_add(1), last: whole_seconds(self.now) }))
    }
}
