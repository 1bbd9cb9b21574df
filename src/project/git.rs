//! The files of the merge base with a revision, read through the `git` command without touching the work tree.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Mutex;

use foldhash::{HashMap, HashSet};

use crate::document::{Disk, Files, read_limited, relative};
use crate::error::{Error, Result, bail};

/// All paths are relative to the working directory.
pub struct Revision {
    name: String,
    /// Each file of the revision, with its blob.
    blobs: HashMap<PathBuf, String>,
    /// The files that differ in the work tree, by their old and their new path.
    pub changed: HashSet<PathBuf>,
    /// New paths by old ones.
    pub renamed: HashMap<PathBuf, PathBuf>,
    /// The files of the work tree that git does not ignore.
    pub present: Vec<PathBuf>,
    batch: Mutex<Batch>,
}

struct Batch {
    process: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

pub fn git(arguments: &[&str]) -> Result<String> {
    let output = Command::new("git")
        .args(arguments)
        .env("GIT_OPTIONAL_LOCKS", "0")
        .output()
        .map_err(|error| Error::about("cannot run git", error))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').to_owned()),
        false => Err(Error::about("git", String::from_utf8_lossy(&output.stderr).trim())),
    }
}

impl Revision {
    pub fn merge_base_with(name: &str) -> Result<Self> {
        let prefix = PathBuf::from(git(&["rev-parse", "--show-prefix"])?);
        let base = merge_base(name)?;
        let up = PathBuf::from("../".repeat(prefix.components().count()));
        let local = |path: &str| relative(&up.join(path));
        let tree = git(&["ls-tree", "-r", "-z", "--full-tree", &base])?;
        let blob = |line: &str| {
            line.split_once('\t')
                .and_then(|(about, path)| Some((local(path), about.split_once(" blob ")?.1.to_owned())))
        };
        let blobs: HashMap<_, _> = tree.split('\0').filter_map(blob).collect();
        let listed = git(&["ls-files", "-z", "--full-name", "--cached", "--others", "--exclude-standard", "--", ":/"])?;
        let mut present: Vec<_> = listed.split_terminator('\0').map(local).collect();
        present.sort();
        present.dedup();
        let (mut changed, mut renamed) =
            (HashSet::from_iter(present.iter().filter(|path| !blobs.contains_key(*path)).cloned()), HashMap::default());
        let statuses = git(&["diff", "--name-status", "-z", "--find-renames", "--no-relative", &base, "--"])?;
        let mut fields = statuses.split_terminator('\0');
        while let (Some(status), Some(path)) = (fields.next(), fields.next()) {
            changed.insert(local(path));
            renamed
                .extend(status.starts_with('R').then(|| fields.next()).flatten().map(|new| (local(path), local(new))));
        }
        Ok(Self { name: name.to_owned(), blobs, changed, renamed, present, batch: Mutex::new(Batch::start()?) })
    }

    /// Whether a file of the work tree is one that a commit can hold.
    pub fn holds(&self, path: &Path) -> bool {
        self.present.contains(&relative(path))
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.blobs.keys()
    }
}

fn merge_base(name: &str) -> Result<String> {
    let commit = git(&["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{commit}}")]);
    let branch = crate::text::shell_word(name.strip_prefix("origin/").unwrap_or(name));
    match commit.and_then(|commit| git(&["merge-base", &commit, "HEAD"])) {
        Ok(base) => Ok(base),
        Err(_) if git(&["rev-parse", "--is-shallow-repository"])? == "true" => bail!(
            "this clone is shallow, and has no merge base with {name}\n\
             Run `git fetch --unshallow origin +{branch}:refs/remotes/origin/{branch}`, or check out with fetch-depth: 0."
        ),
        Err(_) => {
            bail!("git finds no merge base of HEAD and {name}; check the name, or run `git fetch origin {branch}`")
        }
    }
}

impl Files for Revision {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let path = relative(path);
        match self.blobs.get(&path) {
            Some(blob) if self.changed.contains(&path) => {
                self.batch.lock().map_err(|_| io::Error::other("git stopped"))?.read(blob)
            }
            Some(_) => Disk.read(&path),
            None => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn is_file(&self, path: &Path) -> bool {
        self.blobs.contains_key(&relative(path))
    }

    fn name(&self, path: &Path) -> String {
        format!("{}:{}", self.name, path.display())
    }
}

impl Batch {
    fn start() -> Result<Self> {
        let process =
            Command::new("git").args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process = process.map_err(|error| Error::about("cannot run git", error))?;
        let (Some(requests), Some(replies)) = (process.stdin.take(), process.stdout.take()) else {
            bail!("cannot talk to git")
        };
        Ok(Self { process, requests, replies: BufReader::new(replies) })
    }

    /// A reply is `<hash> blob <size>`, the content, and a line end.
    fn read(&mut self, blob: &str) -> io::Result<Vec<u8>> {
        self.requests.write_all(format!("{blob}\n").as_bytes())?;
        let mut header = String::new();
        self.replies.read_line(&mut header)?;
        let size = header
            .split_whitespace()
            .nth(2)
            .and_then(|size| size.parse().ok())
            .ok_or_else(|| io::Error::other("git does not have this file; fetch it"))?;
        let mut content = self.replies.by_ref().take(size);
        let bytes = read_limited(&mut content, size);
        io::copy(&mut content, &mut io::sink())?;
        self.replies.read_line(&mut header)?;
        bytes
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
