//! `diff --git-base`: the stacks that differ from a revision.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::{Member, Reader, Revision, paired, parameter_files_beside, scan};
use crate::change::{Comparison, Gap, Update};
use crate::document::relative;
use crate::error::{Result, bail};
use crate::parallel::in_parallel;
use crate::pipeline::{Job, Run};
use crate::template::{Place, Template, Value};

/// `given_files` are parameter files from the command line, which apply to every stack.
pub fn changes_since(
    base: &Revision,
    old: Reader<'_, '_>,
    new: Reader<'_, '_>,
    scope: &[PathBuf],
    given_files: &[&PathBuf],
) -> Result<Run> {
    let scope: Vec<_> =
        if scope.is_empty() { vec![PathBuf::new()] } else { scope.iter().map(|path| relative(path)).collect() };
    let is_within = |path: &Path, root: &PathBuf| {
        path.starts_with(root) && !path.strip_prefix(root).is_ok_and(|rest| rest.starts_with(".."))
    };
    let in_scope = |path: &Path| scope.iter().any(|root| is_within(path, root));
    let mut old_paths: Vec<_> = base.paths().cloned().collect();
    old_paths.sort();
    for root in &scope {
        let has_template = |reader: Reader<'_, '_>, paths: &[PathBuf]| {
            paths
                .iter()
                .any(|path| is_within(path, root) && scan::template_at(reader.files, path, &|_, _| true).is_some())
        };
        if !has_template(new, &base.present) && !has_template(old, &old_paths) {
            bail!(
                "git tracks no template in {}\nFor generated templates, synthesize both revisions and compare them: `cfnrisk diff base/cdk.out cdk.out`.",
                Path::new(".").join(root).display()
            );
        }
    }

    // Parsing is the cost, so only templates that can be affected are parsed.
    let applies_to_all = old.parameters.values != new.parameters.values;
    let is_changed = |path: &Path| base.changed.contains(&relative(path));
    let configured: HashSet<_> =
        old.config.stacks.iter().chain(&new.config.stacks).filter_map(|stack| stack.template.as_deref()).collect();
    let is_wanted = |path: &Path, text: &str| {
        applies_to_all
            || is_changed(path)
            || configured.contains(path)
            || Template::may_link(text)
            || parameter_files_beside(path).iter().any(|file| is_changed(file))
    };
    let news = new.members(Path::new(""), base.present.clone(), &is_wanted);
    let mut olds = old.members(Path::new(""), old_paths.clone(), &is_wanted);
    follow_files(&mut olds, &news, base);

    let inputs = |reader: Reader<'_, '_>, member: &Member<'_>| {
        let linked = member.side.iter().flat_map(|side| reader.inputs_of(&side.template));
        [member.path.clone()].into_iter().chain(member.parameter_file.clone()).chain(linked).collect::<Vec<_>>()
    };
    let members = || olds.iter().map(|member| (old, member)).chain(news.iter().map(|member| (new, member)));
    let has_twin = |member: &Member<'_>, others: &[Member<'_>]| {
        let values = |member: &Member<'_>| member.side.as_ref().ok().map(|side| side.parameters.values.clone());
        others.iter().any(|other| {
            (&other.name, &other.environment, &other.path) == (&member.name, &member.environment, &member.path)
                && values(other) == values(member)
        })
    };
    let (mut affected, mut used) =
        (HashSet::default(), HashSet::from_iter(given_files.iter().map(|path| relative(path))));
    for (reader, member) in members() {
        let inputs = inputs(reader, member);
        let differs =
            inputs.iter().any(|path| is_changed(path)) || !has_twin(member, &olds) || !has_twin(member, &news);
        if differs && inputs.iter().any(|path| in_scope(path)) {
            affected.insert(member.name.clone());
        }
        used.extend(inputs.iter().map(|path| relative(path)));
    }
    let [olds, news] =
        [olds, news].map(|members| members.into_iter().filter(|member| affected.contains(&member.name)).collect());
    let predict =
        |comparison: Result<Comparison<'_>>| Ok(Comparison { old_is_from_git: true, ..comparison? }.predict()?.into());
    let mut results = in_parallel(paired(olds, news), predict);
    let unused = base.present.iter().filter(|path| is_changed(path) && in_scope(path) && !used.contains(*path));
    results.extend(
        unused.filter(|path| old.files.is_file(path)).filter_map(|path| stray_parameter_file(new, path)).map(Ok),
    );

    let mut run = Run::of(results)?;
    if run.jobs.iter().map(Job::needs).any(|needs| !needs.exports.is_empty() || needs.needs_search()) {
        let may_use = |_: &Path, text: &str| {
            ["ImportValue", "GetStackOutput", "resolve:ssm", "AWS::SSM::Parameter::Value"]
                .iter()
                .any(|word| text.contains(word))
                || Template::may_link(text)
        };
        let others = old
            .members(Path::new(""), old_paths, &may_use)
            .into_iter()
            .filter(|member| !affected.contains(&member.name));
        for other in in_parallel(others.collect(), Member::bystander) {
            match other {
                Ok(other) => run.bystanders.get_or_insert_default().push(other),
                Err(error) => {
                    run.jobs[0].surroundings.unknowns.push(format!("a possible consumer could not be read: {error}"))
                }
            }
        }
        run.bystanders.get_or_insert_default();
    }
    Ok(run)
}

/// Gives an old stack the name that its file has now, so that a moved or newly configured template is the same stack.
fn follow_files(olds: &mut Vec<Member<'_>>, news: &[Member<'_>], base: &Revision) {
    let old_names: HashSet<_> = olds.iter().map(|old| old.name.clone()).collect();
    for old in std::mem::take(olds) {
        let path = base.renamed.get(&old.path).unwrap_or(&old.path);
        // A stack that has a name of its own is another stack under another name.
        let is_unnamed = old.environment.stack_name.is_none();
        let heirs: Vec<_> = news
            .iter()
            .filter(|new| is_unnamed && new.path == *path && (new.name == old.name || !old_names.contains(&new.name)))
            .collect();
        olds.extend(heirs.iter().map(|new| Member {
            name: new.name.clone(),
            environment: new.environment.clone(),
            path: old.path.clone(),
            parameter_file: old.parameter_file.clone(),
            side: old.side.clone().map(|mut side| {
                // The values that the configuration now states are the best guess at the deployed ones.
                if let (false, Ok(new_side), true) =
                    (side.parameters.complete, &new.side, new.environment.stack_name.is_some())
                {
                    side.parameters = new_side.parameters.clone();
                }
                side
            }),
        }));
        olds.extend(heirs.is_empty().then_some(old));
    }
}

/// A parameter file that changed, but that nothing ties to a template.
fn stray_parameter_file(reader: Reader<'_, '_>, path: &Path) -> Option<Job> {
    let is_data =
        path.extension().is_some_and(|own| ["json", "yaml", "yml", "toml"].iter().any(|ending| own == *ending));
    let document = crate::document::Source::read(reader.files, path).ok().filter(|_| is_data)?;
    let is_one =
        ["ParameterKey", "template-file-path", "parameter_overrides"].iter().any(|word| document.text.contains(word));
    let is_wrapped = || document.text.contains("\"Parameters\"") && !document.text.contains("\"Type\"");
    let name = path.display().to_string();
    let message = "this parameter file changed, but no template is tied to it; name it under [[stack]] in cfnrisk.toml"
        .to_owned();
    let gap = Gap { id: name.as_str().into(), message, content: Value::default(), place: Place::default() };
    let is_parameters = (is_one || is_wrapped()) && crate::template::Parameters::read(reader.files, path).is_ok();
    is_parameters.then(|| Update { name, gaps: vec![gap], ..Update::default() }.into())
}
