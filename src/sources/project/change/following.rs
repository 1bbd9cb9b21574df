//! Keeps a stack the same stack while its files move, or get another part to play.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::ProjectChange;
use crate::sources::project::member::ValueSet;
use crate::sources::project::scan::{EVERY_TEMPLATE, TemplateFile};
use crate::sources::project::{Member, ProjectReader, ValuesFrom};
use crate::template::{Given, Side};

impl<'a> ProjectChange<'a> {
    /// Both versions' stacks, with each old one under the name that it has now.
    pub(super) fn followed(
        &self,
        olds: Vec<Member<'a>>,
        mut news: Vec<Member<'a>>,
    ) -> [Vec<Member<'a>>; 2] {
        self.forget_values_that_no_stack_has(&olds, &mut news);
        let mut olds = self.named_after_heirs(olds, &news);

        // A fit is only a guess, so one that ends says nothing of a stack.
        let names: HashSet<_> = news.iter().map(|new| &new.name).collect();
        olds.retain(|old| {
            old.values_from != ValuesFrom::FittingFile
                || names.contains(&old.name)
                || self.has_lost_its_values(old)
        });

        // Which stacks a file has is not known while it cannot be read.
        let unread = news.iter().filter(|new| new.side.is_err());
        let unread: HashSet<_> = unread.filter_map(|new| new.values_file.clone()).collect();
        olds.retain(|old| {
            let file = old
                .values_file
                .as_deref()
                .map(|file| self.versions.path_now(file));
            names.contains(&old.name) || file.is_none_or(|file| !unread.contains(&file))
        });

        set_apart_unpaired_fits(&mut olds, &news);
        set_apart_unpaired_fits(&mut news, &olds);

        let new_twins = twins(&olds, &news, self.new, |path| self.versions.path_now(path));
        let old_twins = twins(&news, &olds, self.old, |path| self.versions.old_place(path));
        olds.extend(old_twins);
        news.extend(new_twins);
        [olds, news]
    }

    /// A template's first file of values may be for a new kind of stack. A value that the old
    /// template refuses says nothing of those that are deployed.
    fn forget_values_that_no_stack_has(&self, olds: &[Member<'_>], news: &mut [Member<'_>]) {
        for old in olds
            .iter()
            .filter(|old| old.values_from == ValuesFrom::Defaults)
        {
            let Ok(Side { template, .. }) = &old.side else {
                continue;
            };
            let path = self.versions.path_now(&old.path);
            let heirs = news.iter_mut().filter(|new| new.path == *path);
            for heir in heirs.filter_map(|heir| heir.side.as_mut().ok()) {
                heir.parameters.values.retain(|name, given| {
                    let Given::Text(text) = given else {
                        return true;
                    };
                    !template.refuses(name, text) || heir.template.refuses(name, text)
                });
            }
        }
    }

    fn has_lost_its_values(&self, old: &Member<'_>) -> bool {
        let exists = |path: &PathBuf| self.new.files.is_file(&self.versions.path_now(path));
        exists(&old.path) && !old.values_file.iter().all(exists)
    }

    fn named_after_heirs(&self, olds: Vec<Member<'a>>, news: &[Member<'_>]) -> Vec<Member<'a>> {
        let old_names: HashSet<_> = olds.iter().map(|old| old.name.clone()).collect();
        let new_names: HashSet<_> = news.iter().map(|new| &new.name).collect();
        let mut by_path: HashMap<&Path, Vec<_>> = HashMap::default();
        for new in news {
            by_path.entry(&new.path).or_default().push(new);
        }

        let mut followed = Vec::new();
        for old in olds {
            // A stack that has a name of its own is another stack under another name.
            let candidates = by_path
                .get(&*self.versions.path_now(&old.path))
                .filter(|_| !old.values_from.gives_own_name());
            let (mut heirs, strangers): (Vec<&Member<'_>>, Vec<_>) = candidates
                .into_iter()
                .flatten()
                .copied()
                .partition(|new: &&Member<'_>| {
                    new.name == old.name
                        || !old_names.contains(&new.name) && self.may_inherit(&old, new)
                });
            // Environments in different accounts often share a stack name, so that counts last.
            if heirs.is_empty() && !new_names.contains(&old.name) {
                heirs = strangers;
                heirs.retain(|new| {
                    !old_names.contains(&new.name) && is_same_deployed_stack(&old, new)
                });
            }
            let mut renamed: Vec<_> = heirs.iter().map(|heir| named_after(&old, heir)).collect();
            if renamed.is_empty() {
                renamed.push(old);
            }
            followed.append(&mut renamed);
        }
        followed
    }

    /// One set of values does not turn into another, unless its file has moved.
    fn may_inherit(&self, old: &Member<'_>, new: &Member<'_>) -> bool {
        use ValuesFrom::{FittingFile, Sceptre};

        let file_now = old
            .values_file
            .as_deref()
            .map(|file| self.versions.path_now(file));
        let has_moved = file_now == new.values_file;
        match (&old.values_from, &new.values_from) {
            (FittingFile, FittingFile) | (Sceptre, Sceptre) => has_moved,
            (FittingFile | Sceptre, _) | (_, FittingFile) => false,
            (own, other) => {
                own.label() == other.label() || other.gives_own_name() || old.values_file.is_none()
            }
        }
    }
}

fn is_same_deployed_stack(old: &Member<'_>, new: &Member<'_>) -> bool {
    old.environment.stack_name.is_some() && old.environment == new.environment
}

/// Nothing says that what one parameter file deploys lies beside what another does, so no resource
/// moves between a file that goes and one that comes.
fn set_apart_unpaired_fits(members: &mut [Member<'_>], others: &[Member<'_>]) {
    let names: HashSet<_> = others.iter().map(|other| &other.name).collect();
    for member in members
        .iter_mut()
        .filter(|member| member.values_from == ValuesFrom::FittingFile)
    {
        if !names.contains(&member.name) {
            member.environment.site = Some(member.name.clone());
        }
    }
}

fn named_after<'a>(old: &Member<'a>, heir: &Member<'_>) -> Member<'a> {
    let mut member = Member {
        name: heir.name.clone(),
        environment: old.environment.or(&heir.environment),
        ..old.clone()
    };
    member.environment.site.clone_from(&heir.environment.site);
    // The values that a deploy tool now states are the best guess at the deployed ones.
    if let (Ok(side), Ok(new)) = (&mut member.side, &heir.side)
        && !side.parameters.complete
        && !matches!(
            heir.values_from,
            ValuesFrom::FileBeside | ValuesFrom::Defaults
        )
    {
        side.parameters = new.parameters.clone();
    }
    member
}

/// A template that stands alone in one version may be nested or configured in the other. No stack
/// comes or goes by that, so the file is compared with itself.
fn twins<'a>(
    members: &[Member<'a>],
    others: &[Member<'a>],
    other_reader: ProjectReader<'a, '_>,
    other_path: impl Fn(&Path) -> PathBuf,
) -> Vec<Member<'a>> {
    let names: HashSet<_> = others.iter().map(|other| &other.name).collect();
    let alone = members.iter().filter(|member| {
        member.values_from == ValuesFrom::Defaults && !names.contains(&member.name)
    });
    let twins = alone.filter_map(|member| {
        let file = TemplateFile::at(
            other_reader.files,
            &other_path(&member.path),
            EVERY_TEMPLATE,
        )?;
        Some(other_reader.member(member.name.clone(), &file, ValueSet::default()))
    });
    twins.collect()
}
