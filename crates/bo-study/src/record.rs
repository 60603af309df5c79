//! One line of a store's log: a checksum, a key, a status and JSON, separated by tabs.

use serde::Serialize;
use twox_hash::XxHash3_64;

/// Identifies the code of this crate and of the optimiser. The release stands for what the digest cannot see, such
/// as the versions of other people's crates.
const CODE: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("SOURCE_DIGEST"));

/// Where a result is filed: under a digest of all its settings, and the number of its seed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    pub settings: u64,
    pub seed: u64,
}

/// A digest that is the same on every platform and in every release, to put bulky settings, such as a
/// file's contents, into a store's key.
pub fn digest(bytes: &[u8]) -> u64 {
    XxHash3_64::oneshot(bytes)
}

/// The digest of some settings and of the code that acts on them.
pub(crate) fn settings_digest(settings: &impl Serialize) -> crate::Result<u64> {
    let json = serde_json::to_vec(&(CODE, settings));
    Ok(digest(&json.map_err(|error| crate::Error::Invalid(format!("cannot serialise a job: {error}")))?))
}

#[derive(Debug, PartialEq)]
pub(crate) struct Record<'a> {
    pub key: Key,
    pub failed: bool,
    pub json: &'a str,
}

impl<'a> Record<'a> {
    pub fn to_line(&self) -> String {
        let status = if self.failed { "failed" } else { "done" };
        let body = format!("{:016x}\t{}\t{status}\t{}", self.key.settings, self.key.seed, self.json);
        format!("{:016x}\t{body}\n", digest(body.as_bytes()))
    }

    /// The record in a line, unless the line was cut short or damaged.
    pub fn from_line(line: &'a [u8]) -> Option<Self> {
        let hex = |text| u64::from_str_radix(text, 16).ok();
        let (checksum, body) = std::str::from_utf8(line).ok()?.trim_end().split_once('\t')?;
        if hex(checksum)? != digest(body.as_bytes()) {
            return None;
        }
        let mut fields = body.splitn(4, '\t');
        let key = Key { settings: hex(fields.next()?)?, seed: fields.next()?.parse().ok()? };
        Some(Self { key, failed: fields.next()? != "done", json: fields.next()? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_digest_is_xxh3() {
        assert_eq!(digest(b""), 0x2d06_8005_38d3_94c2);
    }

    #[test]
    fn the_key_holds_the_release_and_the_digest_of_the_code() {
        let json = format!("[\"{}+{}\",7]", env!("CARGO_PKG_VERSION"), env!("SOURCE_DIGEST"));
        assert_eq!(settings_digest(&7).unwrap(), digest(json.as_bytes()));
    }

    #[test]
    fn no_cut_or_changed_line_is_read_as_another_record() {
        let record = Record { key: Key { settings: 7, seed: 12 }, failed: false, json: "[1.25,3]" };
        let line = record.to_line().into_bytes();
        assert_eq!(Record::from_line(&line).as_ref(), Some(&record));
        for i in 0..line.len() - 1 {
            assert_eq!(Record::from_line(&line[..i]), None);
            for byte in 0..=u8::MAX {
                let mut changed = line.clone();
                changed[i] = byte;
                assert!(Record::from_line(&changed).is_none_or(|read| read == record));
            }
        }
    }
}
