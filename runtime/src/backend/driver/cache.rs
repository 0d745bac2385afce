//! Built programs on disk.
//!
//! A damaged binary can kill the process inside the driver, and a foreign one is accepted. So an entry carries its key and a
//! hash, which also give away one that is half written. Nothing here is an error: a cache that does not work only costs time.

use std::collections::BinaryHeap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use etcetera::BaseStrategy;
use twox_hash::XxHash3_128;

use crate::os::is_private;
use crate::settings;

const DEFAULT_LIMIT: u64 = 256 << 20;
const SUFFIX: &str = ".oxcl";

/// A hash of everything that a binary depends on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(u128);

impl Key {
    pub fn new(parts: &[&str]) -> Self {
        let hashes = parts.iter().flat_map(|part| XxHash3_128::oneshot(part.as_bytes()).to_le_bytes());
        Self(XxHash3_128::oneshot(&hashes.collect::<Vec<u8>>()))
    }

    fn header(self, binary: &[u8]) -> Vec<u8> {
        let (len, hash) = (binary.len() as u64, XxHash3_128::oneshot(binary));
        [&b"oxcl\0\0\0\x02"[..], &self.0.to_le_bytes(), &len.to_le_bytes(), &hash.to_le_bytes()].concat()
    }
}

pub struct Cache {
    folder: PathBuf,
    limit: u64,
}

impl Cache {
    /// The cache that `OXCL_CACHE_DIR` and `OXCL_CACHE_LIMIT` describe, if it can be used.
    pub fn from_environment() -> Option<Self> {
        let folder = match std::env::var_os("OXCL_CACHE_DIR").filter(|folder| !folder.is_empty()) {
            Some(folder) if folder.eq_ignore_ascii_case("off") => return None,
            Some(folder) => folder.into(),
            None => etcetera::base_strategy::choose_native_strategy().ok()?.cache_dir().join("oxcl"),
        };
        let limit = settings::value("OXCL_CACHE_LIMIT").map_or(DEFAULT_LIMIT, |text| {
            parse_bytes(&text).unwrap_or_else(|| {
                log::warn!("OXCL_CACHE_LIMIT must be a size such as `500M`, not `{text}`");
                DEFAULT_LIMIT
            })
        });
        let usable = create_private(&folder);
        usable.inspect_err(|error| log::warn!("not using the cache in {}: {error}", folder.display())).ok()?;
        Some(Self { folder, limit })
    }

    pub fn load(&self, key: Key) -> Option<Vec<u8>> {
        let path = self.path(key);
        let entry = self.read(&path, key).inspect_err(|error| {
            if error.kind() != io::ErrorKind::NotFound {
                log::warn!("ignoring {}: {error}", path.display());
            }
        });
        entry.ok()
    }

    pub fn store(&self, key: Key, binary: &[u8]) {
        if let Err(error) = self.write(key, binary).and_then(|()| self.evict()) {
            log::warn!("cannot write to the cache in {}: {error}", self.folder.display());
        }
    }

    fn path(&self, key: Key) -> PathBuf {
        self.folder.join(format!("{:032x}{SUFFIX}", key.0))
    }

    fn read(&self, path: &Path, key: Key) -> io::Result<Vec<u8>> {
        // Opening a pipe would wait for ever.
        let listed = fs::metadata(path)?;
        if !listed.is_file() || listed.len() > self.limit {
            return Err(io::Error::other("it is not a file that the cache could have written"));
        }
        let mut file = File::open(path)?;
        if !is_private(&file.metadata()?) {
            return Err(io::Error::other("other users can write to it"));
        }
        let (mut header, mut binary) = (key.header(&[]), Vec::new());
        file.read_exact(&mut header)?;
        file.read_to_end(&mut binary)?;
        if header != key.header(&binary) {
            return Err(io::Error::other("it is damaged"));
        }
        // The time is when it was last used. A cache that is only readable is still good.
        let _ = File::options().write(true).open(path).and_then(|file| file.set_modified(SystemTime::now()));
        Ok(binary)
    }

    fn write(&self, key: Key, binary: &[u8]) -> io::Result<()> {
        let (path, mut options) = (self.path(key), File::options());
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        // Each writer has a new file, so that two never mix their bytes and a reader keeps the one that it opened.
        let _ = fs::remove_file(&path);
        let mut file = match options.write(true).create_new(true).open(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => return Ok(()),
            opened => opened?,
        };
        log::debug!("writing {}", path.display());
        file.write_all(&[&key.header(binary), binary].concat())
    }

    /// Keeps the most recently used entries that fit. Other processes may be doing the same, so any file may vanish.
    fn evict(&self) -> io::Result<()> {
        let mut entries = BinaryHeap::new();
        for file in fs::read_dir(&self.folder)?.flatten() {
            let (Ok(name), Ok(metadata)) = (file.file_name().into_string(), file.metadata()) else { continue };
            if name.strip_suffix(SUFFIX).is_some_and(|key| key.len() == 32 && u128::from_str_radix(key, 16).is_ok()) {
                entries.push((metadata.modified()?, metadata.len(), name));
            }
        }
        let mut kept = 0;
        while let Some((_, len, name)) = entries.pop() {
            let path = self.folder.join(name);
            if len <= self.limit {
                kept += len;
            }
            if len.max(kept) > self.limit && fs::remove_file(&path).is_ok() {
                log::debug!("evicted {}", path.display());
            }
        }
        Ok(())
    }
}

/// Entries are executable code, so nobody else may be able to supply them.
fn create_private(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;
    if is_private(&fs::metadata(folder)?) { Ok(()) } else { Err(io::Error::other("other users can write to it")) }
}

fn parse_bytes(text: &str) -> Option<u64> {
    let units = [(['K', 'k'], 10), (['M', 'm'], 20), (['G', 'g'], 30)];
    let scaled = units.into_iter().find_map(|(letters, shift)| Some((text.strip_suffix(letters)?, shift)));
    let (digits, shift) = scaled.unwrap_or((text, 0));
    digits.parse::<u64>().ok()?.checked_mul(1 << shift)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn cache(limit: u64) -> (tempfile::TempDir, Cache) {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache { folder: folder.path().into(), limit };
        (folder, cache)
    }

    fn age(path: &Path, seconds: u64) {
        let file = File::options().write(true).open(path).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(seconds)).unwrap();
    }

    #[test]
    fn no_damage_goes_unnoticed() {
        let (_folder, cache) = cache(DEFAULT_LIMIT);
        let (key, other) = (Key::new(&["ab", "c"]), Key::new(&["a", "bc"]));
        cache.store(key, b"a program");
        assert_eq!(cache.load(key).unwrap(), b"a program");
        let good = fs::read(cache.path(key)).unwrap();

        fs::copy(cache.path(key), cache.path(other)).unwrap();
        assert_eq!(cache.load(other), None);
        for at in 0..good.len() {
            let mut flipped = good.clone();
            flipped[at] ^= 1;
            for bad in [&flipped, &good[..at], &[&good, &good[at..]].concat()] {
                fs::write(cache.path(key), bad).unwrap();
                assert_eq!(cache.load(key), None);
            }
        }
        cache.store(key, b"a program");
        assert_eq!(cache.load(key).unwrap(), b"a program");
    }

    #[test]
    fn the_least_recently_used_entry_goes_first_and_other_files_stay() {
        let (folder, cache) = cache(3500);
        let keys = ["a", "b", "c", "d", "huge"].map(|name| Key::new(&[name]));
        for (key, seconds) in keys.into_iter().zip([30, 20, 10]) {
            cache.store(key, &[0; 1000]);
            age(&cache.path(key), seconds);
        }
        let notes = folder.path().join("notes.oxcl");
        fs::write(&notes, [0; 5000]).unwrap();
        age(&notes, 9999);
        assert!(cache.load(keys[0]).is_some());
        cache.store(keys[3], &[0; 1000]);
        cache.store(keys[4], &[0; 4000]);
        assert_eq!(keys.map(|key| cache.path(key).exists()), [true, false, true, true, false]);
        assert!(notes.exists());
    }

    #[cfg(unix)]
    #[test]
    fn what_others_can_write_is_not_used() {
        use std::os::unix::fs::PermissionsExt;
        let (folder, cache) = cache(DEFAULT_LIMIT);
        let key = Key::new(&[]);
        cache.store(key, b"a program");
        fs::set_permissions(cache.path(key), fs::Permissions::from_mode(0o664)).unwrap();
        assert_eq!(cache.load(key), None);

        let inner = folder.path().join("new/cache");
        create_private(&inner).unwrap();
        assert_eq!(fs::metadata(&inner).unwrap().permissions().mode() & 0o777, 0o700);
        fs::set_permissions(&inner, fs::Permissions::from_mode(0o1777)).unwrap();
        assert!(create_private(&inner).is_err());
    }

    #[test]
    fn limits_have_units() {
        let sizes = ["0", "12", "3k", "500M", "2G", "", "M", "-1", "1.5G", "99999999999G"].map(parse_bytes);
        assert_eq!(sizes[..5], [0, 12, 3 << 10, 500 << 20, 2 << 30].map(Some));
        assert_eq!(sizes[5..], [None; 5]);
    }
}
