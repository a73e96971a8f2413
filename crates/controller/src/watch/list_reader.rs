//! Reading a list response item by item, so that it is never in memory as a whole.

use futures::{AsyncRead, AsyncReadExt};
use jetbridge_cluster::api;
use jetbridge_lifecycle::Resource;
use kube::api::ObjectList;
use serde_json::Value as Json;

const CHUNK: u64 = 128 << 10;
const ITEMS: &[u8] = br#""items":["#;

/// Hands over each item, and returns the list's resourceVersion. `None` unless the list was whole.
pub async fn read_list(
    mut body: impl AsyncRead + Unpin,
    mut take: impl FnMut(Resource),
) -> Option<String> {
    let mut read_more = async |buffer: &mut Vec<u8>| {
        (&mut body).take(CHUNK).read_to_end(buffer).await.ok().filter(|count| *count > 0)
    };
    // All but the items.
    let mut shell = Vec::new();
    read_more(&mut shell).await?;
    let items_at = shell.windows(ITEMS.len()).position(|bytes| bytes == ITEMS)? + ITEMS.len();
    let (mut buffer, mut at) = (shell.split_off(items_at), 0);
    loop {
        let rest = buffer.get(at..)?;
        let mut items = serde_json::Deserializer::from_slice(rest).into_iter();
        match rest.first() {
            Some(b']') => break,
            Some(b',' | b'\n') => at += 1,
            _ => match items.next() {
                Some(Ok(item)) => {
                    take(api::item(item));
                    at += items.byte_offset();
                }
                Some(Err(error)) if !error.is_eof() => return None,
                _ => {
                    buffer.drain(..std::mem::take(&mut at));
                    read_more(&mut buffer).await?;
                }
            },
        }
    }
    shell.extend(buffer.drain(at..));
    body.read_to_end(&mut shell).await.ok()?;
    let list: ObjectList<Json> = serde_json::from_slice(&shell).ok()?;
    let is_whole = list.metadata.continue_.is_none_or(|token| token.is_empty());
    list.metadata.resource_version.filter(|_| is_whole)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn list(sizes: &[usize], token: &str) -> String {
        let item = |(at, size): (usize, &usize)| {
            let spec = json!({"items": ["ü\"],".repeat(*size)], "number": -1.5e3, "on": true});
            json!({"apiVersion": "a/v1", "kind": "A", "metadata": {"name": at.to_string()}, "spec": spec})
        };
        let items: Vec<_> = sizes.iter().enumerate().map(item).collect();
        let metadata = json!({"continue": token, "resourceVersion": "7"});
        json!({"apiVersion": "a/v1", "items": items, "kind": "AList", "metadata": metadata})
            .to_string()
    }

    async fn read(text: &[u8]) -> (Option<String>, Vec<String>) {
        let mut names = Vec::new();
        (read_list(text, |item| names.push(item.name().to_owned())).await, names)
    }

    #[tokio::test]
    async fn items_come_whole_wherever_a_chunk_ends() {
        let near_a_chunk = CHUNK as usize / 6 - 90;
        let shifted = (0..100).map(|more| vec![near_a_chunk + more, 1, 1]);
        for sizes in shifted.chain([vec![], vec![100_000, 0], vec![3; 2000]]) {
            let names = (0..sizes.len()).map(|at| at.to_string()).collect();
            assert_eq!(read(list(&sizes, "").as_bytes()).await, (Some("7".into()), names));
        }
    }

    #[tokio::test]
    async fn a_list_that_is_cut_short_or_paged_is_no_list() {
        let whole = list(&[1, 2], "");
        for end in 0..whole.len() {
            assert_eq!(read(&whole.as_bytes()[..end]).await.0, None, "{end}");
        }
        assert_eq!(read(list(&[1], "more").as_bytes()).await.0, None);
    }
}
