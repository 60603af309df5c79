//! Results, in a folder or in memory.
//!
//! Each process appends to a log of its own and never touches another's. So there are no locks to go stale
//! or to fail on a network file system, and a crash can only cut short the last line of one log.

use crate::record::{Key, Record};
use crate::{Error, Result, folder};
use serde::de::DeserializeOwned;
use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// The longest that a result waits for the next one before it is forced to the disk. It reaches the
/// operating system at once, so only a power cut can lose it.
const SYNC_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, Copy)]
struct Place {
    offset: u64,
    log: u32,
    failed: bool,
}

#[derive(Debug)]
struct Writer {
    file: File,
    length: u64,
    synced: Instant,
}

#[derive(Debug, Default)]
pub(crate) struct Store {
    /// The folder of logs. Without one, the lines go to `memory`.
    folder: Option<PathBuf>,
    memory: Vec<u8>,
    logs: Vec<PathBuf>,
    places: HashMap<Key, Place>,
    /// The last of `logs`, once this process has written to it.
    writer: Option<Writer>,
    /// The log that was read last, and the offset after that line.
    reader: Option<(u32, BufReader<File>, u64)>,
}

impl Store {
    /// Opens the store in a result folder, and notes where each of its records is.
    pub fn open(root: &Path) -> Result<Self> {
        let mut store = Self { folder: Some(folder::store(root)), ..Self::default() };
        for path in folder::logs(root)? {
            store.scan(&path).map_err(Error::io(&path))?;
            store.logs.push(path);
        }
        Ok(store)
    }

    fn scan(&mut self, path: &Path) -> std::io::Result<()> {
        let (mut reader, mut line, mut offset) = (BufReader::new(File::open(path)?), Vec::new(), 0);
        while reader.read_until(b'\n', &mut line)? > 0 {
            if let Some(record) = Record::from_line(&line) {
                self.note(record.key, Place { offset, log: self.logs.len() as u32, failed: record.failed });
            }
            offset += line.len() as u64;
            line.clear();
        }
        Ok(())
    }

    /// The first success stands. Until there is one, the latest failure does.
    fn note(&mut self, key: Key, place: Place) {
        if !self.is_done(key) {
            self.places.insert(key, place);
        }
    }

    /// Whether there is a record, even of a failure.
    pub fn has(&self, key: Key) -> bool {
        self.places.contains_key(&key)
    }

    pub fn is_done(&self, key: Key) -> bool {
        self.places.get(&key).is_some_and(|place| !place.failed)
    }

    pub fn put(&mut self, record: &Record) -> Result<()> {
        let line = record.to_line();
        let offset = match self.folder.clone() {
            Some(folder) => self.append(&folder, &line).map_err(Error::io(&folder))?,
            None => {
                self.memory.extend(line.bytes());
                (self.memory.len() - line.len()) as u64
            }
        };
        let log = self.logs.len().saturating_sub(1) as u32;
        self.note(record.key, Place { offset, log, failed: record.failed });
        Ok(())
    }

    fn append(&mut self, folder: &Path, line: &str) -> std::io::Result<u64> {
        // An error drops the writer, so that nothing is ever appended to half a line.
        let mut writer = match self.writer.take() {
            Some(writer) => writer,
            None => {
                let (path, file) = folder::new_file(folder, "log")?;
                self.logs.push(path);
                Writer { file, length: 0, synced: Instant::now() }
            }
        };
        let offset = writer.length;
        writer.file.write_all(line.as_bytes())?;
        writer.length += line.len() as u64;
        if writer.synced.elapsed() > SYNC_INTERVAL {
            writer.file.sync_data()?;
            writer.synced = Instant::now();
        }
        self.writer = Some(writer);
        Ok(offset)
    }

    /// Forces everything to the disk. Network file systems may report a full disk only now.
    pub fn sync(&mut self) -> Result<()> {
        match self.writer.as_ref().zip(self.logs.last()) {
            Some((writer, path)) => writer.file.sync_data().map_err(Error::io(path)),
            None => Ok(()),
        }
    }

    pub fn get<T: DeserializeOwned>(&mut self, key: Key) -> Result<Option<T>> {
        let Some(&place) = self.places.get(&key) else { return Ok(None) };
        let path = self.logs.get(place.log as usize).cloned().unwrap_or_default();
        let line = self.read_line(place, &path).map_err(Error::io(&path))?;
        let unreadable = |reason| Error::Format { path: path.clone(), reason };
        let record = Record::from_line(&line).filter(|record| record.key == key);
        let record = record.ok_or_else(|| unreadable("it was changed while in use".into()))?;
        serde_json::from_str(record.json).map_err(|error| unreadable(format!("unreadable result: {error}")))
    }

    fn read_line(&mut self, place: Place, path: &Path) -> std::io::Result<Vec<u8>> {
        let mut line = Vec::new();
        if self.folder.is_none() {
            (&self.memory[place.offset as usize..]).read_until(b'\n', &mut line)?;
            return Ok(line);
        }
        // One file is open at a time, as a study may have more logs than a process may have files.
        let (mut reader, offset) = match self.reader.take() {
            Some((log, reader, offset)) if log == place.log => (reader, offset),
            _ => (BufReader::new(File::open(path)?), 0),
        };
        reader.seek_relative(place.offset as i64 - offset as i64)?;
        let length = reader.read_until(b'\n', &mut line)?;
        self.reader = Some((place.log, reader, place.offset + length as u64));
        Ok(line)
    }
}
