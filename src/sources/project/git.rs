//! The files of a merge base, read through the `git` command without touching the work tree.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Mutex;

use foldhash::{HashMap, HashSet};

use crate::document::{Disk, Files, read_limited, relative};
use crate::words::text::shell_word;
use crate::words::{Error, ErrorKind, Result, bail};

/// All paths are relative to the working directory.
pub struct Revision {
    name: String,
    /// Each file of the revision, with its blob.
    blobs: HashMap<PathBuf, String>,
    /// The files that differ in the work tree, by their old path.
    changed: HashSet<PathBuf>,
    /// New paths by old ones.
    renamed: HashMap<PathBuf, PathBuf>,
    /// The files of the work tree that git does not ignore, sorted.
    pub present: Vec<PathBuf>,
    reader: Mutex<BlobReader>,
}

pub fn git(arguments: &[&str]) -> Result<String> {
    let output = Command::new("git")
        .args(arguments)
        .env("GIT_OPTIONAL_LOCKS", "0")
        .output()
        .map_err(cannot_run)?;
    if !output.status.success() {
        bail!(
            Git,
            "git: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        );
    }
    Ok(String::from_utf8_lossy(&output.stdout)
        .trim_end_matches('\n')
        .to_owned())
}

fn cannot_run(cause: io::Error) -> Error {
    Error::about(ErrorKind::Git, "cannot run git", cause)
}

impl Revision {
    pub fn merge_base_with(name: &str) -> Result<Self> {
        let top = TopFolder::find()?;
        let base = merge_base(name)?;
        let mut revision = Self {
            name: name.to_owned(),
            blobs: top.blobs(&base)?,
            changed: HashSet::default(),
            renamed: HashMap::default(),
            present: top.present_files()?,
            reader: Mutex::new(BlobReader::start()?),
        };
        let added = revision
            .present
            .iter()
            .filter(|path| !revision.blobs.contains_key(*path));
        revision.changed.extend(added.cloned());

        let statuses = git(&[
            "diff",
            "--name-status",
            "-z",
            "--find-renames",
            "--no-relative",
            &base,
            "--",
        ])?;
        let mut fields = statuses.split_terminator('\0');
        while let (Some(status), Some(path)) = (fields.next(), fields.next()) {
            revision.changed.insert(top.local(path));
            if status.starts_with('R')
                && let Some(new_path) = fields.next()
            {
                revision
                    .renamed
                    .insert(top.local(path), top.local(new_path));
            }
        }
        Ok(revision)
    }

    /// Whether a file of the work tree is one that a commit can hold.
    pub fn holds(&self, path: &Path) -> bool {
        self.present.contains(&relative(path))
    }

    pub fn is_changed(&self, path: &Path) -> bool {
        self.changed.contains(&relative(path))
    }

    pub fn path_now<'a>(&'a self, path: &'a Path) -> &'a Path {
        self.renamed.get(path).map_or(path, PathBuf::as_path)
    }

    pub fn sorted_paths(&self) -> Vec<PathBuf> {
        let mut paths: Vec<_> = self.blobs.keys().cloned().collect();
        paths.sort();
        paths
    }
}

/// The top of the repository, as a path from the working directory.
struct TopFolder(PathBuf);

impl TopFolder {
    fn find() -> Result<Self> {
        let prefix = PathBuf::from(git(&["rev-parse", "--show-prefix"])?);
        Ok(Self("../".repeat(prefix.components().count()).into()))
    }

    fn local(&self, path: &str) -> PathBuf {
        relative(&self.0.join(path))
    }

    fn blobs(&self, commit: &str) -> Result<HashMap<PathBuf, String>> {
        let tree = git(&["ls-tree", "-r", "-z", "--full-tree", commit])?;
        let entries = tree.split('\0').filter_map(|line| {
            let (about, path) = line.split_once('\t')?;
            let (_, blob) = about.split_once(" blob ")?;
            Some((self.local(path), blob.to_owned()))
        });
        Ok(entries.collect())
    }

    fn present_files(&self) -> Result<Vec<PathBuf>> {
        let listed = git(&[
            "ls-files",
            "-z",
            "--full-name",
            "--cached",
            "--others",
            "--exclude-standard",
            "--",
            ":/",
        ])?;
        let mut paths: Vec<_> = listed
            .split_terminator('\0')
            .map(|path| self.local(path))
            .collect();
        paths.sort();
        paths.dedup();
        Ok(paths)
    }
}

fn merge_base(name: &str) -> Result<String> {
    let commit = git(&[
        "rev-parse",
        "--verify",
        "--end-of-options",
        &format!("{name}^{{commit}}"),
    ]);
    if let Ok(base) = commit.and_then(|commit| git(&["merge-base", &commit, "HEAD"])) {
        return Ok(base);
    }
    let branch = shell_word(name.strip_prefix("origin/").unwrap_or(name));
    if git(&["rev-parse", "--is-shallow-repository"])? == "true" {
        bail!(
            Git,
            "this clone is shallow, and has no merge base with {name}\n\
             Run `git fetch --unshallow origin +{branch}:refs/remotes/origin/{branch}`, or check \
             out with fetch-depth: 0."
        );
    }
    bail!(
        Git,
        "git finds no merge base of HEAD and {name}; check the name, or run \
         `git fetch origin {branch}`"
    )
}

impl Files for Revision {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let path = relative(path);
        let blob = self.blobs.get(&path).ok_or(io::ErrorKind::NotFound)?;
        if !self.changed.contains(&path) {
            return Disk.read(&path);
        }
        self.reader
            .lock()
            .map_err(|_| io::Error::other("git stopped"))?
            .read(blob)
    }

    fn is_file(&self, path: &Path) -> bool {
        self.blobs.contains_key(&relative(path))
    }

    fn name(&self, path: &Path) -> String {
        format!("{}:{}", self.name, path.display())
    }

    fn identity(&self, _: &Path) -> Option<PathBuf> {
        None
    }
}

/// One `git cat-file` that serves every blob.
struct BlobReader {
    process: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl BlobReader {
    fn start() -> Result<Self> {
        let mut process = Command::new("git")
            .args(["cat-file", "--batch"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(cannot_run)?;
        let Some((requests, replies)) = process.stdin.take().zip(process.stdout.take()) else {
            bail!(Git, "cannot talk to git")
        };
        Ok(Self {
            process,
            requests,
            replies: BufReader::new(replies),
        })
    }

    /// A reply is `<hash> blob <size>`, the content, and a line end.
    fn read(&mut self, blob: &str) -> io::Result<Vec<u8>> {
        self.requests.write_all(format!("{blob}\n").as_bytes())?;
        let mut header = String::new();
        self.replies.read_line(&mut header)?;
        let size = header
            .split_whitespace()
            .nth(2)
            .and_then(|size| size.parse().ok());
        let size = size.ok_or_else(|| io::Error::other("git does not have this file; fetch it"))?;

        let mut content = self.replies.by_ref().take(size);
        let bytes = read_limited(&mut content, size);
        io::copy(&mut content, &mut io::sink())?;
        self.replies.read_line(&mut header)?;
        bytes
    }
}

impl Drop for BlobReader {
    fn drop(&mut self) {
        _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
