//! Reading inputs, replacing outputs, and messages. `-` is the standard stream.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf, is_separator};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;
/// The largest input. It holds the most nets that a problem may have.
const MOST_BYTES: u64 = 2 << 30;

/// Prints a message for people. Nobody is left to tell if that fails.
pub fn tell(message: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{message}");
}

pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// An input's name in messages.
pub fn name(path: &Path) -> String {
    if is_standard(path) {
        return "standard input".into();
    }
    let escape = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    path.to_string_lossy().chars().map(escape).collect()
}

/// Reads a file. UTF-16, as Excel and PowerShell write it, becomes UTF-8.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let bytes = read_raw(path)?;
    Ok(match encoding_rs::UTF_8.decode(&bytes) {
        (Cow::Owned(text), _, false) => text.into_bytes(),
        _ => bytes,
    })
}

/// Reads a file as it is.
pub fn read_raw(path: &Path) -> Result<Vec<u8>> {
    read_within_limit(path).with_context(|| format!("cannot read {}", name(path)))
}

fn read_within_limit(path: &Path) -> Result<Vec<u8>> {
    let check = |size: u64| {
        ensure!(size <= MOST_BYTES, "it is past the limit of {} GiB", MOST_BYTES >> 30);
        Ok(size as usize)
    };
    let (size, stream): (u64, Box<dyn Read>) = if is_standard(path) {
        (0, Box::new(io::stdin().lock()))
    } else {
        let file = File::open(path)?;
        (file.metadata()?.len(), Box::new(file))
    };
    let mut bytes = Vec::with_capacity(check(size)?);
    check(stream.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64)?;
    Ok(bytes)
}

/// Reads a file and parses it, naming the file in any error.
pub fn parse<T, E: Into<anyhow::Error>>(
    path: &Path,
    parser: impl FnOnce(&[u8]) -> Result<T, E>,
) -> Result<T> {
    parser(&read(path)?).map_err(|error| error.into().context(name(path)))
}

/// Writes a result. A file is replaced whole or not at all, and a reader that has left is no error.
pub fn write(path: &Path, text: &str) -> Result<()> {
    write_with(path, |out| out.write_all(text.as_bytes()))
}

/// As [`write()`], for a result that comes in pieces.
pub fn write_with(path: &Path, produce: impl Fn(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let send = |stream: &mut dyn Write| {
        let mut buffered = BufWriter::with_capacity(1 << 16, stream);
        produce(&mut buffered).and_then(|()| buffered.flush())
    };
    let written = Target::of(path).and_then(|target| match target {
        Target::Standard => send(&mut io::stdout().lock()),
        Target::Stream => send(&mut OpenOptions::new().append(true).open(path)?),
        Target::File(file) => replace(&file, send),
    });
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.with_context(|| cannot_write(path)),
    }
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", if is_standard(path) { "to standard output".into() } else { name(path) })
}

#[derive(PartialEq)]
pub enum Target {
    Standard,
    /// A device, a pipe or an open descriptor, which renaming would not reach.
    Stream,
    /// A regular file, old or new, with every link resolved.
    File(PathBuf),
}

impl Target {
    /// Follows links one at a time, because the last may dangle and one on the way may be a descriptor.
    pub fn of(path: &Path) -> io::Result<Self> {
        if is_standard(path) {
            return Ok(Self::Standard);
        }
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS {
            let is_folder = path.is_dir() || path.to_string_lossy().ends_with(is_separator);
            let file = path.file_name().filter(|_| !is_folder).ok_or(io::ErrorKind::IsADirectory)?;
            let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
            let folder = folder.canonicalize()?;
            if folder.starts_with("/proc") || folder == Path::new("/dev/fd") {
                return Ok(if file == "1" { Self::Standard } else { Self::Stream });
            }
            path = folder.join(file);
            match fs::symlink_metadata(&path) {
                Ok(found) if found.is_symlink() => path = folder.join(fs::read_link(&path)?),
                Ok(found) if !found.is_file() => return Ok(Self::Stream),
                _ => return Ok(Self::File(path)),
            }
        }
        Err(io::Error::other("too many symbolic links"))
    }
}

pub fn scratch_beside(file: &Path) -> io::Result<NamedTempFile> {
    let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
    // Created as any new file is, with the permissions that the umask leaves.
    tempfile::Builder::new().prefix(".blockroute-").make_in(file.parent().unwrap_or(file), create)
}

fn replace(file: &Path, send: impl Fn(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut scratch = scratch_beside(file)?;
    if let Ok(old) = fs::metadata(file) {
        scratch.as_file().set_permissions(old.permissions())?;
    }
    send(scratch.as_file_mut())?;
    scratch.persist(file).map(drop).map_err(|failure| failure.error)
}
